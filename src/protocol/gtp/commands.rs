//! What each command does.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Session;
use super::clock::{Clocks, Overtime};
use super::colour_name;
use super::request::Request;
use super::table::Table;
use crate::game::{Outcome, Side, Spec};
use crate::io::input::{self, quoted};
use crate::io::output;
use crate::record::sgf::{self, Collection, Step};

type Command = fn(&mut Session, &mut Request<'_>) -> Result<String>;

const DONE: Result<String> = Ok(String::new());

pub(super) const COMMANDS: &[(&str, Command)] = &[
    ("protocol_version", |_, _| Ok("2".to_owned())),
    ("name", |_, _| Ok("anyply".to_owned())),
    ("version", |_, _| Ok(env!("CARGO_PKG_VERSION").to_owned())),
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
    ("fixed_handicap", |session, request| {
        choose_handicap(session, request, "stars")
    }),
    ("place_free_handicap", |session, request| {
        choose_handicap(session, request, "handicap")
    }),
    ("set_free_handicap", set_free_handicap),
    ("play", play),
    ("is_legal", is_legal),
    ("undo", |session, _| session.table.undo().and(DONE)),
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
    ("time_left", time_left),
    ("final_score", final_score),
    ("final_status_list", final_status_list),
    ("showboard", |session, _| {
        Ok(format!("\n{}", session.table.engine.diagram()))
    }),
    ("move_history", move_history),
    ("loadsgf", loadsgf),
    ("printsgf", printsgf),
    ("anyply-branch", |session, request| {
        session.table.follow(request.number()?).and(DONE)
    }),
    ("anyply-ownership", ownership),
    // `serve` answers this one, since the reply lasts until the next input.
    ("lz-analyze", |_, _| DONE),
    ("lz-genmove_analyze", Session::generate_with_analysis),
    ("gogui-analyze_commands", analyze_commands),
    ("gogui-setup", set_up),
    ("gogui-setup_player", |session, request| {
        session
            .table
            .take(&[Step::Turn(request.colour()?)])
            .and(DONE)
    }),
    ("gogui-rules_game_id", game_id),
    ("gogui-rules_board_size", |session, _| {
        Ok(session.table.picture()?.side().to_string())
    }),
    ("gogui-rules_board", |session, _| {
        Ok(session.table.picture()?.square())
    }),
    ("gogui-rules_legal_moves", |session, _| {
        Ok(session.vertices(&session.table.engine.legal_moves()))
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
    session.table = Table::new(&spec)?;
    session.spec = spec;
    session.clocks.reset();
    let seed = &mut session.preferences.options.seed;
    *seed = seed.wrapping_add(1);
    DONE
}

fn set_game(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let spec: Spec = match request.rest.to_ascii_lowercase().as_str() {
        name if name == session.given.name() => session.given.clone(),
        "reversi" => "othello".parse()?,
        _ => request.rest.parse()?,
    };
    start(session, spec.self_contained()?).context("unsupported game")
}

fn boardsize(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let side: usize = request.number()?;
    let gives_longer_side = session.is_gogui || !session.table.is_go();
    let (width, height) = match session.table.picture() {
        _ if !request.rest.is_empty() => (side, request.number()?),
        Ok(picture) if gives_longer_side && picture.side() == side => {
            (picture.width(), picture.height())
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
    let komi: f64 = request.number()?;
    session.table.set_komi(komi)?;
    if session.table.is_go() {
        session.spec = session.spec.with("komi", &komi.to_string());
    }
    DONE
}

fn ensure_empty(table: &Table) -> Result<()> {
    let fen = table.engine.fen();
    let rows = fen.split(' ').next().unwrap_or_default();
    ensure!(!rows.contains(['x', 'o']), "board not empty");
    Ok(())
}

/// Places the stones that the game's `command` picks.
fn choose_handicap(
    session: &mut Session,
    request: &mut Request<'_>,
    command: &str,
) -> Result<String> {
    let stones: u32 = request.number()?;
    ensure_empty(&session.table)?;
    let names = session.table.ask(command, &stones.to_string()).ok();
    let names = names
        .filter(|_| stones >= 2)
        .context("invalid number of stones")?;
    let reply = session.vertices(&names);
    session.table.place_handicap(names).and(Ok(reply))
}

fn set_free_handicap(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    ensure_empty(&session.table)?;
    let vertices = input::items(request.rest);
    let names: Vec<String> = vertices.map(|vertex| session.move_name(vertex)).collect();
    let distinct: HashSet<&String> = names.iter().collect();
    ensure!(
        names.len() >= 2 && distinct.len() == names.len(),
        "bad vertex list"
    );
    session
        .table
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
            .table
            .take(&[Step::Move(side, name)])
            .context("illegal move")?;
    }
    DONE
}

fn is_legal(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let (side, name) = read_move(session, request)?;
    let table = &mut session.table;
    let is_legal = table
        .give_turn(side)
        .and_then(|()| table.engine.play(&name))
        .is_ok();
    table.restore().and(Ok(u8::from(is_legal).to_string()))
}

fn set_up(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let mut stones = Vec::new();
    while !request.rest.is_empty() {
        let (side, name) = read_move(session, request)?;
        stones.push((name, Some(side)));
    }
    session.table.take(&[Step::Stones(stones)]).and(DONE)
}

fn generate(session: &mut Session, request: &mut Request<'_>, may_resign: bool) -> Result<String> {
    let side = request.colour()?;
    let verdict = session.think(side)?;
    session.act(side, &verdict, may_resign)
}

fn suggest(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let verdict = session.think(request.colour()?)?;
    session.table.restore()?;
    Ok(session.vertex(Session::choice(&verdict)))
}

fn kgs_time_settings(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let system = request.word("a time system")?.to_ascii_lowercase();
    set_clocks(session, request, &system)
}

fn set_clocks(session: &mut Session, request: &mut Request<'_>, system: &str) -> Result<String> {
    session.clocks = match system {
        "none" => Clocks::default(),
        "absolute" => Clocks::new(request.seconds()?, Overtime::default()),
        "canadian" | "byoyomi" => {
            let (main_time, period) = (request.seconds()?, request.seconds()?);
            let (count, counts_periods) = (request.number::<u32>()?, system == "byoyomi");
            let overtime = match counts_periods {
                true if count == 0 => Overtime::default(),
                true => Overtime {
                    period,
                    stones: 1,
                    counts_periods,
                },
                false => Overtime {
                    period,
                    stones: count,
                    counts_periods,
                },
            };
            Clocks::new(main_time, overtime)
        }
        _ => bail!(
            "syntax error: expected none, absolute, byoyomi or canadian, not {}",
            quoted(system)
        ),
    };
    DONE
}

fn time_left(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let (side, time, stones) = (request.colour()?, request.seconds()?, request.number()?);
    session.clocks.set(side, time, stones);
    DONE
}

fn final_score(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let table = &session.table;
    if table.is_go() {
        return Ok(table.ask("score", "")?.concat());
    }
    let (outcome, score) =
        (table.engine.outcome().zip(table.engine.final_score())).context("cannot score")?;
    Ok(match outcome {
        Outcome::Win(side) => format!("{}+{}", ["B", "W"][side.index()], score.abs()),
        Outcome::Draw => "0".to_owned(),
    })
}

fn final_result(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    if session.table.engine.outcome().is_none() {
        return Ok("The game is not over.".to_owned());
    }
    let score = final_score(session, request)?;
    let winner = if score.starts_with('B') {
        "Black"
    } else {
        "White"
    };
    Ok(match score.split_once('+') {
        None => "Draw.".to_owned(),
        Some(_) if session.spec.name() == "connect4" => format!("{winner} wins."),
        Some((_, margin)) => format!("{winner} wins by {margin}."),
    })
}

fn final_status_list(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    let stones = session
        .table
        .ask("status", request.word("alive, seki or dead")?)?;
    Ok(session.vertices(&stones))
}

fn ownership(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let (width, words) = (
        session.table.picture()?.width(),
        session.table.ask("ownership", "")?,
    );
    let values: Vec<&str> = words
        .iter()
        .skip(1)
        .step_by(2)
        .map(String::as_str)
        .collect();
    Ok(values
        .chunks(width)
        .map(|row| format!("\n{}", row.join(" ")))
        .collect())
}

/// The latest move first, as GNU Go has it.
fn move_history(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    let line = |(side, name): &(Side, String)| {
        format!("{} {}\n", colour_name(*side), session.vertex(name))
    };
    Ok(session.table.moves().iter().rev().map(line).collect())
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
    let (mut name, mut numbers) = (request.rest, Vec::new());
    while numbers.len() < 2
        && let Some((front, last)) = name.rsplit_once(' ')
        && let Ok(number) = last.parse()
    {
        name = front.trim_end();
        numbers.insert(0, number);
    }
    let (before, game) = (
        *numbers.first().unwrap_or(&usize::MAX),
        *numbers.get(1).unwrap_or(&1),
    );
    let (usual, path) = (sgf::usual_game(&session.given), path(name)?);
    session.table = input::read_bytes(Some(path))
        .and_then(|bytes| Table::load(Collection::read(&bytes)?, game, before, &usual))
        .context("cannot load file")?;
    session.spec = session.table.spec.clone();
    side_to_move(session, request)
}

fn printsgf(session: &mut Session, request: &mut Request<'_>) -> Result<String> {
    ensure!(session.table.is_go(), "only Go is written as SGF");
    let text = session.table.record.to_string();
    if matches!(request.rest, "" | "-") {
        return Ok(text);
    }
    let path = path(request.rest)?;
    output::save(path, text.as_bytes()).and(DONE)
}

fn analyze_commands(_: &mut Session, _: &mut Request<'_>) -> Result<String> {
    Ok("dboard/Ownership/anyply-ownership\n\
        plist/Dead Stones/final_status_list dead\n\
        string/Final Score/final_score"
        .to_owned())
}

fn game_id(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    // Under the name Go, GoGui keeps to its own board and rules.
    let is_variant = |key: &str| !["size", "komi", "handicap"].contains(&key);
    let is_square = session
        .table
        .picture()
        .is_ok_and(|picture| picture.width() == picture.height());
    if session.table.is_go() && (session.spec.keys().any(is_variant) || !is_square) {
        return Ok("Go variant".to_owned());
    }
    let (initial, rest) = session.spec.name().split_at(1);
    Ok(initial.to_uppercase() + rest)
}

fn side_to_move(session: &mut Session, _: &mut Request<'_>) -> Result<String> {
    Ok(colour_name(session.table.engine.side_to_move()).to_owned())
}
