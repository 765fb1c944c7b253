//! The situations, each tried on a process of its own.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::Audience;
use super::probe::{Finding, Probe, Step, begins, move_in, position, prefer, require};
use super::rules::test as rules;
use crate::driver::uci::{GAME, UciOption};
use crate::game::Random;
use crate::io::input::quoted;

/// How long an engine is watched for something that it must not do.
const WATCH: Duration = Duration::from_millis(200);
const QUICK: &str = "go depth 1";
const BAD_MOVE: &str = "zz99zz";
const MAX_PLIES: usize = 1000;

pub struct Situation {
    pub name: &'static str,
    pub expected: &'static str,
    pub consequence: &'static str,
    pub test: fn(&mut Probe<'_>) -> Step,
}

impl Situation {
    pub fn audience(&self) -> Audience {
        match self.name {
            "handshake" | "search" | "rules" | "time-limits" => Audience::Match,
            _ => Audience::Gui,
        }
    }
}

macro_rules! situations {
    ($($name:literal, $test:ident, $expected:literal, $consequence:literal;)+) => {
        pub const SITUATIONS: &[Situation] = &[$(Situation {
            name: $name,
            expected: $expected,
            consequence: $consequence,
            test: $test,
        }),+];
    };
}

situations! {
    "handshake", handshake, "gives its name and well-formed options",
        "a GUI cannot build the engine's settings";
    "search", search, "answers go with one legal bestmove",
        "a GUI forfeits the game, or takes the line for the next move";
    "rules", rules, "plays legal moves in tricky positions",
        "it forfeits such a game";
    "time-limits", time_limits, "keeps to movetime and to the clock",
        "it loses on time";
    "zero-limits", zero_limits, "moves at once with no time or depth left",
        "a GUI waits for ever when the clock runs low";
    "ping", ping, "answers isready during a search",
        "a GUI takes the engine for dead";
    "infinite", infinite, "holds bestmove back until stop, then gives it",
        "a GUI's analysis ends by itself or cannot be ended";
    "ponder", ponder, "holds bestmove back until ponderhit, without busy waiting",
        "it moves on the opponent's time, or never";
    "queue", queue, "answers commands that arrive during a search, in order",
        "a piped script loses answers";
    "line-ends", line_ends, "accepts CRLF, tabs and blank lines",
        "it fails under GUIs and scripts from Windows";
    "queries", queries, "answers UGI's queries",
        "a runner without a referee waits for ever";
    "finished-game", finished_game, "answers bestmove 0000 at once in a finished game",
        "a GUI hangs or shows a move at the end of a game";
    "bad-command", bad_command, "reports a bad command and goes on",
        "a command that it does not know ends the game";
    "bad-option", bad_option, "reports a bad option and goes on",
        "a setting meant for another engine ends the game";
    "bad-position", bad_position, "gives no move after a rejected position",
        "a GUI shows an answer about another position";
    "bad-game", bad_game, "gives no move after a rejected Game",
        "a GUI shows an answer about another game";
    "quit", quit, "quits during a search",
        "the process outlives the GUI";
    "end-of-input", end_of_input, "finishes a bounded search at the end of input",
        "a piped script gets no answer, or never ends";
    "lost-gui", lost_gui, "stops an infinite search at the end of input",
        "the process outlives a GUI that crashes";
    "closed-output", closed_output, "exits quietly when stdout closes",
        "a pipe into head ends in an error or not at all";
}

fn has_move(lines: &[String]) -> bool {
    lines.iter().any(|line| begins(line, "bestmove"))
}

fn is_sound(offer: &UciOption) -> bool {
    let default = offer.values("default").next();
    match &*offer.kind {
        "spin" => {
            let numbers = ["min", "default", "max"].map(|key| offer.number(key));
            numbers[0].is_some() && numbers.is_sorted()
        }
        "combo" => default.is_some_and(|default| offer.lists(default)),
        "check" => matches!(default, Some("true" | "false")),
        kind => matches!(kind, "string" | "button"),
    }
}

fn handshake(probe: &mut Probe<'_>) -> Step {
    let lines = &probe.subject.greeting;
    for line in lines.iter().filter(|line| begins(line, "option")) {
        let holds = UciOption::parse(line).is_some_and(|offer| is_sound(&offer));
        require(holds, format!("announced the malformed {}", quoted(line)))?;
    }
    for id in ["id name ", "id author "] {
        prefer(
            lines.iter().any(|line| line.starts_with(id)),
            format!("sent no {id}line"),
        )?;
    }
    let known = |line: &&String| {
        ["id", "option", "info", "uciok", "ugiok"]
            .iter()
            .any(|word| begins(line, word))
    };
    match lines.iter().find(|line| !known(line)) {
        Some(line) => prefer(
            false,
            format!("printed {}, which is no protocol line", quoted(line)),
        ),
        None => Ok(()),
    }
}

fn check_info(line: &str) -> Step {
    let words: Vec<&str> = line
        .split_whitespace()
        .take_while(|word| !matches!(*word, "string" | "pv"))
        .collect();
    let numeric = [
        "depth", "seldepth", "multipv", "cp", "mate", "nodes", "nps", "hashfull", "time",
    ];
    for (index, key) in words
        .iter()
        .enumerate()
        .filter(|(_, word)| numeric.contains(word))
    {
        let is_whole = words
            .get(index + 1)
            .is_some_and(|word| word.parse::<i64>().is_ok());
        require(
            is_whole,
            format!("gave no whole number for {key} in {}", quoted(line)),
        )?;
    }
    Ok(())
}

fn search(probe: &mut Probe<'_>) -> Step {
    probe.opens(QUICK)?;
    require(
        !has_move(&probe.listen(WATCH)?),
        "sent two bestmoves for one go",
    )?;
    let lines = probe.ask("position startpos\ngo depth 2", "bestmove")?;
    (lines.iter().filter(|line| begins(line, "info"))).try_for_each(|line| check_info(line))?;
    for line in &lines {
        prefer(
            line.trim_end() == line,
            format!("left a trailing space in {}", quoted(line)),
        )?;
        prefer(
            !begins(line, "bestmove") || line.split_whitespace().count() == 2,
            format!(
                "sent {} without Ponder; a second token hangs some runners",
                quoted(line)
            ),
        )?;
    }
    Ok(())
}

fn clocks(probe: &Probe<'_>, milliseconds: i32) -> String {
    let [first, second] = probe.subject.dialect.times;
    format!("go {first} {milliseconds} {second} {milliseconds}")
}

fn time_limits(probe: &mut Probe<'_>) -> Step {
    // An engine's first search may have to set up its tables.
    probe.opens(QUICK)?;
    for (command, limit) in [
        ("go movetime 100".to_owned(), 100),
        (clocks(probe, 500), 500),
    ] {
        let started = Instant::now();
        probe.opens(&command)?;
        let time = started.elapsed();
        require(
            time <= Duration::from_millis(limit) + probe.patience / 4,
            format!("took {} ms for {}", time.as_millis(), quoted(&command)),
        )?;
    }
    Ok(())
}

fn zero_limits(probe: &mut Probe<'_>) -> Step {
    let commands = ["go movetime 0", "go depth 0", &clocks(probe, -50)];
    commands.iter().try_for_each(|command| probe.opens(command))
}

fn ping(probe: &mut Probe<'_>) -> Step {
    probe.process.send("go infinite");
    probe.listen(WATCH / 4)?;
    probe.tell("").map(drop)
}

fn infinite(probe: &mut Probe<'_>) -> Step {
    probe.process.send("go infinite");
    require(
        !has_move(&probe.listen(WATCH)?),
        "sent bestmove before stop",
    )?;
    probe.opens("stop")
}

fn ponder(probe: &mut Probe<'_>) -> Step {
    let offer = probe.subject.offer("Ponder");
    let offer = offer.ok_or(Finding::Untested("has no option Ponder".to_owned()))?;
    probe.tell(&offer.command("true"))?;
    probe.process.send("go ponder depth 1");
    let mut lines = probe.listen(WATCH)?;
    let before = probe.process.processor_time();
    lines.extend(probe.listen(WATCH)?);
    let spent = (probe.process.processor_time().zip(before))
        .map(|(now, before)| now.saturating_sub(before));
    require(!has_move(&lines), "sent bestmove before ponderhit")?;
    probe.opens("ponderhit")?;
    prefer(
        spent.is_none_or(|spent| spent < WATCH / 2),
        "kept a core busy after its search had reached its depth",
    )
}

fn queue(probe: &mut Probe<'_>) -> Step {
    probe
        .opens(&format!(
            "go movetime 100\nposition startpos\n{QUICK}\nisready"
        ))
        .and_then(|()| {
            probe
                .expect("bestmove", "a go that came during a search")
                .map(drop)
        })
}

fn line_ends(probe: &mut Probe<'_>) -> Step {
    probe.ask("\r\n\nisready\r", "readyok")?;
    probe.opens("position\tstartpos \r\ngo\tdepth  1\r")
}

fn queries(probe: &mut Probe<'_>) -> Step {
    if probe.subject.dialect.hello != "ugi" {
        return Err(Finding::Untested(
            "UCI has none; try --proto ugi".to_owned(),
        ));
    }
    for (query, right) in [
        ("p1turn", "true"),
        ("gameover", "false"),
        ("result", "none"),
    ] {
        let line = probe
            .ask(&format!("query {query}"), "response")?
            .pop()
            .unwrap_or_default();
        require(
            line.split_whitespace().eq(["response", right]),
            format!("answered query {query} at the start with {}", quoted(&line)),
        )?;
    }
    Ok(())
}

/// The moves of a whole game: random ones by our rules, else the engine's own.
fn whole_game(probe: &mut Probe<'_>) -> Step<Vec<String>> {
    let mut rules = probe.subject.rules();
    let mut random = Random::seed_from_u64(0);
    let mut moves = Vec::new();
    while moves.len() < MAX_PLIES {
        let next = match &mut rules {
            Some(rules) => {
                (rules.legal_moves().choose(&mut random)).and_then(|name| rules.play(name).ok())
            }
            None => own_move(probe, &moves)?,
        };
        match next {
            Some(name) => moves.push(name),
            None => return Ok(moves),
        }
    }
    Err(Finding::Untested(format!(
        "found no end of the game in {MAX_PLIES} plies"
    )))
}

fn own_move(probe: &mut Probe<'_>, moves: &[String]) -> Step<Option<String>> {
    probe.process.send(&position(moves));
    if probe.subject.dialect.hello == "ugi" {
        let lines = probe.ask("query gameover", "response")?;
        if lines.last().is_some_and(|line| line.contains("true")) {
            return Ok(None);
        }
    }
    Ok(move_in(&probe.search(QUICK)?).map(str::to_owned))
}

fn finished_game(probe: &mut Probe<'_>) -> Step {
    let position = position(&whole_game(probe)?);
    let line = probe.search(&format!("{position}\n{QUICK}"))?;
    require(
        move_in(&line).is_none(),
        format!("sent {} in a finished game", quoted(&line)),
    )?;
    let held = probe.search("go infinite").is_err();
    prefer(!held, "waits for stop under go infinite in a finished game")?;
    prefer(
        line.trim() == "bestmove 0000",
        format!("sent {}, not 'bestmove 0000'", quoted(&line)),
    )
}

/// Prefers that the reply to a bad command is one error line that names `token`.
fn reported(lines: &[String], token: &str) -> Step {
    prefer(
        matches!(lines, [line] if line.starts_with("info string error: ") && line.contains(token)),
        match lines.first() {
            Some(line) => format!(
                "answered {}, not one 'info string error:' line with {token}",
                quoted(line)
            ),
            None => format!("passed over {token} in silence"),
        },
    )
}

fn bad_command(probe: &mut Probe<'_>) -> Step {
    let lines = probe.tell("nosuchcommand")?;
    probe.opens(QUICK)?;
    reported(&lines, "nosuchcommand")?;
    probe.process.close_input();
    let status = probe
        .ending("the end of input")
        .ok()
        .map(|(_, status)| status);
    prefer(
        status.is_some_and(|status| status.code() == Some(1)),
        "did not end with exit status 1 after a rejected command",
    )
}

fn bad_option(probe: &mut Probe<'_>) -> Step {
    let mut replies = vec![(
        probe.tell("setoption name NoSuchOption value 1")?,
        "NoSuchOption",
    )];
    if let Some(offer) = probe.subject.offer("Hash") {
        replies.push((probe.tell(&offer.command("plenty"))?, "plenty"));
    }
    probe.opens(QUICK)?;
    replies
        .iter()
        .try_for_each(|(lines, token)| reported(lines, token))
}

/// Requires that after the `bad` command there is no move until the `good` one.
fn withholds(probe: &mut Probe<'_>, bad: &str, good: &str) -> Step<Vec<String>> {
    let lines = probe.tell(bad)?;
    let line = probe.search(QUICK)?;
    require(
        move_in(&line).is_none(),
        format!("sent {} after {}", quoted(&line), quoted(bad)),
    )?;
    probe.tell(good)?;
    probe.opens(&format!("position startpos\n{QUICK}"))?;
    Ok(lines)
}

fn bad_position(probe: &mut Probe<'_>) -> Step {
    let bad = position(&[BAD_MOVE.to_owned()]);
    let after_move = withholds(probe, &bad, "position startpos")?;
    let after_fen = withholds(probe, "position fen nosuchfen", "position startpos")?;
    reported(&after_move, BAD_MOVE).and(reported(&after_fen, "nosuchfen"))
}

fn bad_game(probe: &mut Probe<'_>) -> Step {
    let offer = probe.subject.offer(GAME);
    let offer = offer.ok_or(Finding::Untested(format!("has no option {GAME}")))?;
    let good = probe
        .subject
        .game_name()
        .or(offer.values("default").next().map(str::to_owned));
    let good = offer.command(&good.unwrap_or_default());
    reported(
        &withholds(probe, &offer.command("nosuchgame"), &good)?,
        "nosuchgame",
    )
}

fn quit(probe: &mut Probe<'_>) -> Step {
    probe.process.send("go infinite\nquit");
    let (_, status) = probe.ending("quit")?;
    prefer(status.success(), format!("ended with {status}"))
}

fn end_of_input(probe: &mut Probe<'_>) -> Step {
    probe.process.send("go movetime 100");
    probe.process.close_input();
    let (lines, status) = probe.ending("the end of input")?;
    require(
        has_move(&lines),
        "ended without the bestmove of its last search",
    )?;
    prefer(status.success(), format!("ended with {status}"))
}

fn lost_gui(probe: &mut Probe<'_>) -> Step {
    probe.process.send("go infinite");
    probe.process.close_input();
    probe.ending("the end of input").map(drop)
}

fn closed_output(probe: &mut Probe<'_>) -> Step {
    let said_before = probe.process.last_complaint().to_owned();
    probe.process.close_output();
    let deadline = Instant::now() + probe.patience;
    let mut status = None;
    while status.is_none() && Instant::now() < deadline {
        probe.process.send("isready");
        status = probe.process.exit_status(WATCH / 10);
    }
    probe.process.exit_status(WATCH);
    let said = probe.process.last_complaint();
    require(said == said_before, format!("complained {}", quoted(said)))?;
    prefer(
        status.is_some(),
        "kept running with nobody to read its output",
    )
}
