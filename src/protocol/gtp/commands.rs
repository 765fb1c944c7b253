//! What each command does.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::Session;
use super::game::Game;
use super::request::Request;
use super::{clock, colour_name, kata};
use crate::engine::{GoBoard, Grid};
use crate::game::{Side, Spec, lead_text};
use crate::games;
use crate::io::input::{self};
use crate::io::output;
use crate::io::{FileKind, guard};
use crate::record::sgf::{kata_rules, with_rules};
use crate::record::{Collection, Step};

type Command = fn(&mut Session, &mut Request<'_>) -> Result<String>;

const DONE: Result<String> = Ok(String::new());

pub(super) const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", |_, _| Ok("2".to_owned())),
    ("name", |session, _| Ok(session.preferences.name.clone())),
    ("version", |session, _| {
        Ok(session.preferences.version.clone())
    }),
    ("known_command", known_command),
    ("list_commands", list_commands),
    ("quit", |_, _| DONE),
    ("list_games", |_, _| Ok("Go\nOthello".to_owned())),
    ("set_game", set_game),
    ("boardsize", boardsize),
    ("rectangular_boardsize", boardsize),
    ("clear_board", |session, _| {
        start(session, session.spec.clone())
    }),
    ("komi", komi),
    ("get_komi", |session, _| {
        Ok(format!("{:?}", session.game.go_board()?.komi()))
    }),
    ("set_position", set_position),
    ("kgs-rules", set_rules),
    ("kata-set-rules", set_rules),
    ("kata-get-rules", |session, _| {
        session.game.go_board()?;
        Ok(kata_rules(&session.game.record.spec)?.to_string())
    }),
    ("fixed_handicap", |session, request| {
        choose_handicap(session, request, |board, stones| {
            board.fixed_handicap(stones)
        })
    }),
    ("place_free_handicap", |session, request| {
        choose_handicap(session, request, |board, stones| {
            board.free_handicap(stones)
        })
    }),
    ("set_free_handicap", set_free_handicap),
    ("play", play),
    ("is_legal", is_legal),
    ("undo", |session, _| session.game.undo().and(DONE)),
    ("genmove", |session, request| {
        generate(session, request, true)
    }),
    ("kgs-genmove_cleanup", |session, request| {
        generate(session, request, false)
    }),
    ("reg_genmove", suggest),
    ("time_settings", |session, request| {
        set_clocks(session, request, "canadian")
    }),
    ("kgs-time_settings", kgs_time_settings),
    ("kata-time_settings", kgs_time_settings),
    ("kata-list_time_settings", |_, _| {
        Ok(clock::SYSTEMS.join(" "))
    }),
    ("time_left", time_left),
    ("kata-list-params", kata::list_params),
    ("kata-get-param", kata::get_param),
    ("kata-set-param", kata::set_param),
    ("kata-raw-nn", kata::raw_nn),
    // Any command ends an analysis and pondering.
    ("stop", |_, _| DONE),
    ("clear_cache", |session, _| {
        session.game.engine.new_game();
        session.game.restore().and(DONE)
    }),
    ("final_score", final_score),
    ("final_status_list", final_status_list),
    ("showboard", |session, _| {
        Ok(format!("\n{}", session.game.engine.diagram()))
    }),
    ("move_history", move_history),
    ("loadsgf", loadsgf),
    ("printsgf", printsgf),
    ("anyply-branch", |session, request| {
        session.game.follow(request.number()?).and(DONE)
    }),
    ("anyply-ownership", ownership),
    // `serve` answers these four, since their replies grow line by line.
    ("lz-analyze", |_, _| DONE),
    ("lz-genmove_analyze", |_, _| DONE),
    ("kata-analyze", |_, _| DONE),
    ("kata-genmove_analyze", |_, _| DONE),
    ("gogui-analyze_commands", analyze_commands),
    ("gogui-setup", set_up),
    ("gogui-setup_player", |session, request| {
        session
            .game
            .take(&[Step::Turn(request.colour()?)])
            .and(DONE)
    }),
    ("gogui-rules_game_id", game_id),
    ("gogui-rules_board_size", |session, _| {
        Ok(longer_side(&session.game.grid()?).to_string())
    }),
    ("gogui-rules_board", rules_board),
    ("gogui-rules_legal_moves", |session, _| {
        Ok(session.vertices(&session.game.engine.legal_moves()))
    }),
    ("gogui-rules_side_to_move", side_to_move),
    ("gogui-rules_final_result", final_result),
];

fn known_command(_: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let asked = request.word("a command")?;
    Ok(COMMANDS.iter().any(|(name, _)| *name == asked).to_string())
}

fn list_commands(_: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let names: Vec<&str> = COMMANDS.iter().map(|(name, _)| *name).collect();
    Ok(names.join("\n"))
}

fn start(session: &mut Session, spec: Spec) -> Result<String> {
    session.game = Game::new(&spec)?;
    if spec != session.spec {
        games::weights::misfit_note(session.game.engine.as_mut())
            .inspect(|note| output::complain(note));
    }
    session.spec = spec;
    session.reset_clocks();
    session.hopeless_moves = [0; 2];
    let seed = &mut session.preferences.options.seed;
    *seed = seed.wrapping_add(1);
    DONE
}

fn set_game(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let spec = games::titled(request.rest, &session.given)?;
    start(session, spec.self_contained()?).context("unsupported game")
}

fn boardsize(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let side: usize = request.number()?;
    let gives_longer_side = session.is_gogui || !session.game.is_go();
    let (width, height) = match session.game.grid() {
        _ if !request.rest.is_empty() => (side, request.number()?),
        Ok(grid) if gives_longer_side && longer_side(&grid) == side => {
            (grid.width(), grid.height())
        }
        _ => (side, side),
    };
    let size = if width == height {
        width.to_string()
    } else {
        format!("{width}x{height}")
    };
    // Controllers look for exactly these words.
    start(session, session.spec.with("size", &size)).map_err(|error| {
        log::warn!("{error:#}");
        anyhow!("unacceptable size")
    })
}

fn komi(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let komi = request.number::<f64>()?.to_string();
    set_komi(session, session.forced_komi().unwrap_or(komi))
}

fn set_komi(session: &mut Session, komi: String) -> Result<String> {
    if session.game.is_go() {
        let spec = session.game.record.spec.with("komi", &komi);
        session.game.set_game(spec)?;
        session.spec = session.spec.with("komi", &komi);
    }
    DONE
}

fn set_rules(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    session.game.go_board()?;
    let spec = with_rules(&session.game.record.spec, request.rest)?;
    session.game.set_game(spec)?;
    session.spec = with_rules(&session.spec, request.rest)?;
    DONE
}

fn empty_board(game: &Game) -> Result<&dyn GoBoard> {
    let board = game.go_board()?;
    let is_empty = Side::BOTH.iter().all(|&side| board.stones(side).is_empty());
    ensure!(is_empty, "board not empty");
    Ok(board)
}

fn choose_handicap(
    session: &mut Session,
    request: &mut Request<'_>,
    choose: fn(&dyn GoBoard, usize) -> Result<Vec<String>>,
) -> Result<String> {
    let stones = request.number()?;
    let names = choose(empty_board(&session.game)?, stones).ok();
    let names = (names.filter(|_| stones >= 2)).context("invalid number of stones")?;
    let reply = session.vertices(&names);
    session.game.place_handicap(names).and(Ok(reply))
}

fn set_free_handicap(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    empty_board(&session.game)?;
    let vertices = input::items(request.rest);
    let names: Vec<String> = vertices.map(|vertex| session.move_name(vertex)).collect();
    let distinct: HashSet<&String> = names.iter().collect();
    ensure!(
        names.len() >= 2 && distinct.len() == names.len(),
        "bad vertex list"
    );
    session
        .game
        .place_handicap(names)
        .context("bad vertex list")
        .and(DONE)
}

fn read_move(session: &Session, request: &mut Request<'_>) -> Result<(Side, String)> {
    Ok((
        request.colour()?,
        session.move_name(request.word("a vertex")?),
    ))
}

fn play(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let (side, name) = read_move(session, request)?;
    // Some controllers pass on the opponent's resignation.
    if name != "resign" {
        session
            .game
            .take(&[Step::Move(side, name)])
            .context("illegal move")?;
    }
    DONE
}

fn is_legal(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let (side, name) = read_move(session, request)?;
    let game = &mut session.game;
    let is_legal = game
        .give_turn(side)
        .and_then(|()| game.engine.play(&name))
        .is_ok();
    game.restore().and(Ok(u8::from(is_legal).to_string()))
}

fn read_stones(
    session: &Session,
    request: &mut Request<'_>,
) -> Result<Vec<(String, Option<Side>)>> {
    let mut stones = Vec::new();
    while !request.rest.is_empty() {
        let (side, name) = read_move(session, request)?;
        stones.push((name, Some(side)));
    }
    Ok(stones)
}

fn set_up(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let stones = read_stones(session, request)?;
    session.game.take(&[Step::Stones(stones)]).and(DONE)
}

/// Starts a game from these stones alone, with Black to move.
fn set_position(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    session.game.go_board()?;
    let stones = read_stones(session, request)?;
    let points: HashSet<&String> = stones.iter().map(|(name, _)| name).collect();
    ensure!(points.len() == stones.len(), "a vertex is given twice");
    let mut game = Game::new(&session.spec.without("handicap"))?;
    if !stones.is_empty() {
        game.take(&[Step::Stones(stones)])?;
    }
    (session.game, session.hopeless_moves) = (game, [0; 2]);
    DONE
}

fn generate(session: &mut Session, request: &mut Request<'_>, may_resign: bool) -> Result<String> {
    let side = request.colour()?;
    let verdict = session.think(side)?;
    session.act(side, &verdict, may_resign)
}

fn suggest(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let verdict = session.think(request.colour()?)?;
    session.game.restore()?;
    Ok(session.vertex(Session::choice(&verdict)))
}

fn kgs_time_settings(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let system = request.word("a time system")?.to_ascii_lowercase();
    set_clocks(session, request, &system)
}

fn set_clocks(session: &mut Session, request: &mut Request<'_>, system: &str) -> Result<String> {
    (session.time_control, session.caps) = clock::time_control(system, request)?;
    session.reset_clocks();
    DONE
}

fn time_left(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let side = request.colour()?;
    let time = request.seconds()?;
    let stones = request.number()?;
    let control = session.time_control.unwrap_or_default();
    session.clocks[side.index()] = Some(clock::reported(control, time, stones));
    DONE
}

/// Black's lead: in Go with the dead stones taken off, and elsewhere once the game is over.
fn lead(game: &Game) -> Result<f64> {
    if let Some(board) = game.engine.go_board() {
        return Ok(board.final_count().lead);
    }
    let (outcome, score) =
        (game.engine.outcome().zip(game.engine.final_score())).context("cannot score")?;
    Ok(f64::from(outcome.sign_for(Side::First)) * score.abs())
}

fn final_score(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    lead(&session.game).map(lead_text)
}

fn final_result(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    if !session.game.engine.is_over() {
        return Ok("The game is not over.".to_owned());
    }
    let lead = lead(&session.game)?;
    let winner = if lead > 0.0 { "Black" } else { "White" };
    Ok(match session.game.engine.margin() {
        _ if lead == 0.0 => "Draw.".to_owned(),
        Some(_) => format!("{winner} wins by {}.", lead.abs()),
        None => format!("{winner} wins."),
    })
}

fn final_status_list(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let status = request.word("alive, seki or dead")?;
    let stones = session.game.go_board()?.stones_with_status(status.parse()?);
    Ok(session.vertices(&stones))
}

fn ownership(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let width = session.game.grid()?.width();
    let owners = session.game.go_board()?.ownership();
    let values = Vec::from_iter(owners.iter().map(|(_, owner)| format!("{owner:.2}")));
    Ok(String::from_iter(
        values
            .chunks(width)
            .map(|row| format!("\n{}", row.join(" "))),
    ))
}

/// The latest move first, as GNU Go has it.
fn move_history(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let line = |(side, name): &(Side, String)| {
        format!("{} {}\n", colour_name(*side), session.vertex(name))
    };
    Ok(session.game.moves().iter().rev().map(line).collect())
}

fn path(text: &str) -> Result<&Path> {
    let name = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let name = name.unwrap_or(text);
    ensure!(
        !matches!(name, "" | "-"),
        "syntax error: expected the name of a file"
    );
    Ok(Path::new(name))
}

/// `FILE [MOVE [GAME]]`, where the name of the file may hold spaces.
fn loadsgf(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let mut name = request.rest;
    let mut numbers = Vec::new();
    while numbers.len() < 2
        && let Some((front, last)) = name.rsplit_once(' ')
        && let Ok(number) = last.parse()
    {
        name = front.trim_end();
        numbers.insert(0, number);
    }
    let before = *numbers.first().unwrap_or(&usize::MAX);
    let game = *numbers.get(1).unwrap_or(&1);
    let path = path(name)?;
    session.game = input::read_bytes(Some(path))
        .and_then(|bytes| {
            Game::load(
                Collection::read(bytes, Some(path), &session.given)?,
                game,
                before,
                &session.given,
            )
        })
        .context("cannot load file")?;
    guard::note_document(path, FileKind::Sgf);
    session.spec = session.game.record.spec.clone();
    if let Some(komi) = session.forced_komi() {
        set_komi(session, komi)?;
    }
    // The reply is the colour alone.
    (session.game.record.notes.iter()).for_each(|note| output::complain(note));
    side_to_move(session, request)
}

fn printsgf(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    ensure!(session.game.is_go(), "only Go is written as SGF");
    let text = session.game.text();
    if matches!(request.rest, "" | "-") {
        return Ok(text);
    }
    let path = path(request.rest)?;
    output::save(path, FileKind::Sgf, text.as_bytes()).and(DONE)
}

fn analyze_commands(_: &mut Session, _: &mut Request<'_>) -> Result<String> {
    Ok("dboard/Ownership/anyply-ownership\n\
        plist/Dead Stones/final_status_list dead\n\
        string/Final Score/final_score"
        .to_owned())
}

fn longer_side(grid: &Grid) -> usize {
    grid.width().max(grid.height())
}

/// GoGui fails on a board that is not square, but takes `?` for a point that is missing.
fn rules_board(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let grid = session.game.grid()?;
    let side = longer_side(&grid);
    let mut rows = vec!["?".repeat(side); side - grid.height()];
    for row in &grid.0 {
        let letter = |owner: &Option<Side>| owner.map_or('.', |side| ['X', 'O'][side.index()]);
        rows.push(format!(
            "{:?<side$}",
            String::from_iter(row.iter().map(letter))
        ));
    }
    Ok(rows.join("\n"))
}

fn game_id(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    // Under the name Go, GoGui keeps to its own board and rules.
    let is_variant = |key: &str| !["size", "komi", "handicap", "rules"].contains(&key);
    let is_square = session
        .game
        .grid()
        .is_ok_and(|grid| grid.width() == grid.height());
    if session.game.is_go() && (session.spec.keys().any(is_variant) || !is_square) {
        return Ok("Go variant".to_owned());
    }
    let (initial, rest) = session.spec.name().split_at(1);
    Ok(initial.to_uppercase() + rest)
}

fn side_to_move(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    Ok(colour_name(session.game.engine.side_to_move()).to_owned())
}
