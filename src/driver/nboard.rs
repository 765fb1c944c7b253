//! Speaking the NBoard protocol to an Othello engine.

use std::time::Duration;

use anyhow::{Result, ensure};

use super::config::EngineConfig;
use super::process::{Fault, Process};
use super::{Answer, Driver, MoveInfo, Termination, Turn, patience};
use crate::engine::Engine;
use crate::game::{PASS, Side, Spec};
use crate::games;
use crate::search::Clock;

/// The protocol demands a depth. This one leaves the clock as the only limit.
const ANY_DEPTH: u64 = 60;
/// Black's and White's, in GGF.
const DISCS: [char; 2] = ['*', 'O'];

pub struct NBoard<'a> {
    process: Process<'a>,
    config: &'a EngineConfig,
    rules: Box<dyn Engine>,
    pings: u64,
}

/// GGF's `MINUTES:SECONDS/INCREMENT/GRACE`, which has no fractions of a second.
fn clock_text(clock: Clock) -> String {
    let time = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
    format!(
        "{}/{}/0",
        time(clock.remaining),
        time(clock.control.increment)
    )
}

/// Updates `note` from a line that comes before the move.
fn read_progress(words: &[&str], note: &mut MoveInfo) {
    match words {
        ["nodestats", nodes, ..] => note.nodes = nodes.parse().ok(),
        // A depth such as `100%` is a confidence in the endgame.
        ["search", _, _, _, depth, ..] => {
            note.depth = depth.split('@').next().and_then(|plies| plies.parse().ok());
        }
        _ => {}
    }
}

/// The move, and its value in hundredths of a disc. The fields come between slashes or spaces.
fn read_move(text: &str) -> Option<(String, Option<i32>)> {
    let mut fields = text.trim().split(['/', ' ']);
    let name = fields.next().filter(|name| !name.is_empty())?;
    let discs = fields.next().and_then(|value| value.parse::<f64>().ok());
    let value = discs.map(|discs| (100.0 * discs).round() as i32);
    Some((name.to_ascii_lowercase(), value))
}

impl<'a> NBoard<'a> {
    pub fn start(process: Process<'a>, config: &'a EngineConfig, game: &Spec) -> Result<Self> {
        ensure!(
            game.name() == "othello",
            "the NBoard protocol is for othello, not {}",
            game.name()
        );
        let mut engine = Self {
            process,
            config,
            rules: games::open(game)?,
            pings: 0,
        };
        let depth = config.depth.unwrap_or(ANY_DEPTH);
        engine.tell(&format!("nboard 2\nset depth {depth}"))?;
        Ok(engine)
    }

    /// Sends commands that have no answer, and waits until they are carried out.
    fn tell(&mut self, commands: &str) -> Result<(), Fault> {
        self.pings += 1;
        let [ping, pong] = ["ping", "pong"].map(|word| format!("{word} {}", self.pings));
        let sent = self.process.send(&format!("{commands}\n{ping}"));
        let deadline = sent + self.config.reply_timeout();
        while self.process.reply(&ping, deadline)?.trim() != pong {}
        Ok(())
    }

    /// A game that starts in the position of `rules`, so that its clocks are those of this moment.
    fn set_game(&mut self, clocks: [Option<Clock>; 2]) -> Result<(), Fault> {
        let rows = (self.rules.abilities().grid()).map_or(Vec::new(), |grid| grid.0);
        let letter = |owner: &Option<Side>| owner.map_or('-', |side| DISCS[side.index()]);
        let cells = String::from_iter(rows.iter().rev().flatten().map(letter));
        let size = rows.len();
        let mover = DISCS[self.rules.side_to_move().index()];
        let mut times = String::new();
        if let Some(any) = clocks[0].or(clocks[1]) {
            let [black, white] = clocks.map(|clock| clock_text(clock.unwrap_or(any)));
            times = format!("TB[{black}]TW[{white}]");
        }
        self.tell(&format!(
            "set game (;GM[Othello]PC[anyply]{times}TY[{size}]BO[{size} {cells} {mover}];)"
        ))
    }

    fn go(&mut self, allowed: Option<Duration>) -> Result<Answer, Fault> {
        let (wait, late) = patience(self.config, allowed);
        let sent = self.process.send("go");
        let mut note = MoveInfo::default();
        while let Some(line) = self.process.line(sent + wait)? {
            let Some(answer) = line.text.trim().strip_prefix("===") else {
                read_progress(&Vec::from_iter(line.text.split_whitespace()), &mut note);
                continue;
            };
            let (name, cp) = read_move(answer)
                .ok_or_else(|| Fault::new(Termination::IllegalMove, "named no move"))?;
            return Ok(Answer {
                choice: Some(name),
                note: MoveInfo { cp, ..note },
                time: line.at.saturating_duration_since(sent),
            });
        }
        Err(late)
    }

    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> Result<(), Fault> {
        (self.rules.set_position(fen, moves))
            .map_err(|error| Fault::new(Termination::Refusal, format!("{error:#}")))
    }
}

impl Driver for NBoard<'_> {
    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.set_position(None, "")?;
        self.set_game([None; 2])
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault> {
        if turn.must_pass {
            return Ok(Answer {
                choice: Some(PASS.to_owned()),
                note: MoveInfo::default(),
                time: Duration::ZERO,
            });
        }
        let moves = Vec::from_iter(turn.plies.iter().map(|ply| ply.name.as_str()));
        self.set_position(turn.fen, &moves.join(" "))?;
        let own = turn.clocks[turn.side.index()];
        self.set_game(own.map_or([None; 2], |_| turn.clocks))?;
        self.go(own.map(|clock| clock.remaining))
    }

    fn stderr(&mut self) -> String {
        self.process.stderr()
    }

    fn caveats(&self, _game: &Spec) -> Vec<String> {
        let is_unbounded = self.config.cmd.is_some() && self.config.depth.is_none();
        let caveat =
            || format!("searches to depth {ANY_DEPTH} unless it heeds the clock; give depth=");
        is_unbounded.then(caveat).into_iter().collect()
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_are_read_as_ntest_and_edax_write_them() {
        let read = |name: &str, value| Some((name.to_owned(), value));
        assert_eq!(read_move(" F4/1.07/0.02"), read("f4", Some(107)));
        assert_eq!(read_move(" F4//0.02"), read("f4", None));
        assert_eq!(read_move(" d6 -1.00 0.0"), read("d6", Some(-100)));
        assert_eq!(read_move(" PA"), read("pa", None));
        assert_eq!(read_move(" "), None);
    }
}
