//! Speaking the Go Text Protocol to an engine.

use std::time::Duration;

use anyhow::Result;

use super::config::{ClockSetting, EngineConfig};
use super::process::{Fault, Process};
use super::{Answer, Driver, MoveInfo, Ply, Termination, Turn, gtp_clock, patience};
use crate::engine::Engine;
use crate::game::{PASS, Settings, Side, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::platform::time::Instant;
use crate::protocol::gtp::colour_name;
use crate::record::sgf::kata_rules;

const CLEANUP: &str = "kgs-genmove_cleanup";

pub struct Gtp<'a> {
    process: Process<'a>,
    config: &'a EngineConfig,
    commands: Vec<String>,
    /// How many moves of the game the engine knows.
    told: usize,
    handicap: Vec<String>,
    /// Whether it takes an increment as such, by KataGo's extension.
    knows_fischer: bool,
    /// Whether an increment is told as overtime, which only Go has. Edax, for one, takes the main
    /// time of a clock with overtime for the time of each move.
    has_overtime: bool,
    /// The parameters of the game that it has been told.
    parameters_told: Vec<&'static str>,
    /// The rules that it could not be told, in words.
    rules_untold: Option<String>,
}

impl<'a> Gtp<'a> {
    pub fn start(process: Process<'a>, config: &'a EngineConfig, game: &Spec) -> Result<Self> {
        let mut engine = Self {
            process,
            config,
            commands: Vec::new(),
            told: 0,
            handicap: Vec::new(),
            knows_fischer: false,
            has_overtime: games::is_go(game),
            parameters_told: vec!["size", "komi", "handicap"],
            rules_untold: None,
        };
        engine.commands = engine.list("list_commands")?;
        if engine.knows("kata-list_time_settings") {
            let kinds = engine.ask("kata-list_time_settings")?;
            engine.knows_fischer = kinds.split_whitespace().any(|kind| kind == "fischer");
        }
        // This program is given the game as an argument.
        if config.cmd.is_some() {
            engine.choose(game)?;
        }
        Ok(engine)
    }

    fn choose(&mut self, game: &Spec) -> Result<()> {
        if self.knows("list_games") && self.knows("set_game") {
            let games = self.list("list_games")?;
            let name = (games.iter()).find(|name| name.eq_ignore_ascii_case(game.name()));
            self.ask(&format!(
                "set_game {}",
                name.map_or(game.name(), |name| name)
            ))?;
        }
        let parameters = games::find(game)?.parameters;
        let settings = Settings::new(game, parameters)?;
        let has = |name| parameters.iter().any(|known| known.name == name);
        if has("size") {
            match settings.size("size") {
                (width, height) if width == height => self.ask(&format!("boardsize {width}"))?,
                (width, height) => self.ask(&format!("boardsize {width} {height}"))?,
            };
        }
        if has("komi") {
            self.ask(&format!("komi {}", settings.number("komi")))?;
        }
        if has("superko") {
            self.tell_rules(game, &settings)?;
        }
        self.handicap = handicap_stones(games::open(game)?.as_ref());
        Ok(())
    }

    /// Tells the rules of Go, for which GTP itself has no command, by the best extension there is.
    fn tell_rules(&mut self, game: &Spec, settings: &Settings<'_>) -> Result<()> {
        let exact = kata_rules(game)?;
        let scoring = settings.choice("rules");
        let (nearest, counting) = match scoring.as_str() {
            "chinese" => (
                "chinese",
                "area scoring with a point for each handicap stone",
            ),
            "aga" => (
                "aga",
                "area scoring with a point for each handicap stone but the first",
            ),
            "japanese" => ("japanese", "territory scoring"),
            _ => ("chinese", "area scoring with no points for a handicap"),
        };
        // KGS's Chinese rules are our default, but give White a point for each handicap stone.
        let is_near = exact == kata_rules(&game.without("superko").without("suicide"))?
            && (scoring != "area" || settings.integer("handicap") < 2);
        let mut accepts = |name: &str, rules: &str| {
            self.knows(name) && self.ask(&format!("{name} {rules}")).is_ok()
        };
        let is_told = accepts("kata-set-rules", &exact.to_string())
            || accepts("kgs-rules", nearest) && is_near;
        self.parameters_told.extend(["rules", "superko", "suicide"]);
        self.rules_untold = (!is_told).then(|| {
            let superko = exact["ko"].as_str().unwrap_or_default().to_lowercase();
            let suicide = if settings.flag("suicide") {
                "suicide allowed"
            } else {
                "no suicide"
            };
            format!("{counting}, {superko} superko, {suicide}")
        });
        Ok(())
    }

    /// Sets up the start of the game.
    fn clear_board(&mut self) -> Result<(), Fault> {
        self.told = 0;
        self.ask("clear_board")?;
        if !self.handicap.is_empty() && self.knows("set_free_handicap") {
            let stones = self.handicap.join(" ");
            return self.ask(&format!("set_free_handicap {stones}")).map(drop);
        }
        for stone in self.handicap.clone() {
            self.ask(&format!("play black {stone}"))?;
        }
        Ok(())
    }

    /// Sends the moves that the engine has not heard of.
    fn catch_up(&mut self, plies: &[Ply]) -> Result<(), Fault> {
        // GTP lets a colour move twice, and Othello engines refuse to hear of a forced pass.
        for ply in (plies.iter().skip(self.told)).filter(|ply| !ply.is_forced_pass) {
            self.ask(&format!("play {} {}", colour_name(ply.side), ply.name))?;
        }
        self.told = plies.len();
        Ok(())
    }

    /// The clock, if the engine can take it as it is.
    fn fischer_clock(&self) -> Option<ClockSetting> {
        let is_plain = |control: &ClockSetting| control.moves.is_none() && control.increment_ms > 0;
        (self.config.tc).filter(|control| self.knows_fischer && is_plain(control))
    }

    fn knows(&self, command: &str) -> bool {
        self.commands.iter().any(|known| known == command)
    }

    /// A time limit binds only an engine that can be told of it.
    fn keeps_time(&self) -> bool {
        self.knows("time_settings") && (self.config.tc.is_none() || self.knows("time_left"))
    }

    /// GTP counts in whole seconds.
    fn seconds_per_move(&self) -> Option<u64> {
        self.config.st_ms.map(|time| time.div_ceil(1000))
    }

    fn time_caveat(&self) -> Option<String> {
        let EngineConfig { tc, st_ms, .. } = *self.config;
        if !self.keeps_time() {
            return (tc.is_some() || st_ms.is_some())
                .then(|| "lacks GTP's time commands, so it plays without a clock".to_owned());
        }
        if let Some(control) = tc.filter(|tc| tc.increment_ms > 0 && self.fischer_clock().is_none())
        {
            let settings = gtp_clock::settings(control, self.has_overtime);
            return Some(format!(
                "is told 'time_settings {settings}' and its time before each move, since GTP has no increment"
            ));
        }
        let seconds = self.seconds_per_move()?;
        (st_ms != Some(seconds * 1000))
            .then(|| format!("gets {seconds} s a move, since GTP counts in whole seconds"))
    }

    fn list(&mut self, command: &str) -> Result<Vec<String>, Fault> {
        let text = self.ask(command)?;
        Ok(text.lines().map(|line| line.trim().to_owned()).collect())
    }

    fn ask(&mut self, command: &str) -> Result<String, Fault> {
        let deadline = self.process.send(command) + self.config.reply_timeout();
        let start = loop {
            let line = self.process.reply(command, deadline)?;
            if line.starts_with(['=', '?']) {
                break line;
            }
        };
        self.finish_reply(command, &start)
    }

    /// The text of the reply that began with the line `start`.
    fn finish_reply(&mut self, command: &str, start: &str) -> Result<String, Fault> {
        let deadline = Instant::now() + self.config.reply_timeout();
        let mut text = start[1..].trim().to_owned();
        loop {
            match self.process.reply(command, deadline)?.trim() {
                "" if start.starts_with('=') => return Ok(text),
                "" => {
                    let detail = format!("refused {} with {}", quoted(command), quoted(&text));
                    return Err(Fault::new(Termination::Refusal, detail));
                }
                line => text.extend(["\n", line]),
            }
        }
    }

    /// Tells the engine the time for its move, and gives that time.
    fn allow(&mut self, turn: &Turn<'_>) -> Result<Option<Duration>, Fault> {
        if !self.keeps_time() {
            return Ok(None);
        }
        let (time, left) = match (turn.clocks[turn.side.index()], self.seconds_per_move()) {
            (Some(clock), _) if self.fischer_clock().is_some() => {
                let main_time = clock.remaining.saturating_sub(clock.control.increment);
                (clock.remaining, format!("{:.3} 0", main_time.as_secs_f64()))
            }
            (Some(clock), _) => {
                let (seconds, stones) = gtp_clock::left(clock, self.has_overtime);
                (clock.remaining, format!("{seconds} {stones}"))
            }
            (None, Some(seconds)) => (Duration::from_secs(seconds), format!("{seconds} 1")),
            (None, None) => return Ok(None),
        };
        if self.knows("time_left") {
            self.ask(&format!("time_left {} {left}", colour_name(turn.side)))?;
        }
        Ok(Some(time))
    }

    fn generate(&mut self, turn: &Turn<'_>) -> Result<(String, Duration), Fault> {
        let (wait, late) = patience(self.config, self.allow(turn)?);
        let verb = match turn.is_cleanup && self.can_clean_up() {
            true => CLEANUP,
            false => "genmove",
        };
        let command = format!("{verb} {}", colour_name(turn.side));
        let sent = self.process.send(&command);
        while let Some(line) = self.process.line(sent + wait)? {
            if line.text.starts_with(['=', '?']) {
                let name = self.finish_reply(&command, &line.text)?;
                return Ok((name, line.at.saturating_duration_since(sent)));
            }
        }
        Err(late)
    }
}

impl Driver for Gtp<'_> {
    fn change_game(&mut self, game: &Spec) -> Result<bool> {
        self.choose(game).map(|()| true)
    }

    fn inquire(&mut self, plies: &[Ply], command: &str) -> Result<String> {
        self.catch_up(plies)?;
        Ok(self.ask(command)?)
    }

    fn new_game(&mut self, _seed: u64) -> Result<(), Fault> {
        self.clear_board()?;
        let command = match (self.config.tc, self.seconds_per_move()) {
            _ if !self.keeps_time() => return Ok(()),
            (Some(control), _) if self.fischer_clock().is_some() => {
                let [base, increment] =
                    [control.base_ms, control.increment_ms].map(|time| time as f64 / 1000.0);
                format!("kata-time_settings fischer {base} {increment}")
            }
            (Some(control), _) => format!(
                "time_settings {}",
                gtp_clock::settings(control, self.has_overtime)
            ),
            (None, Some(seconds)) => format!("time_settings 0 {seconds} 1"),
            (None, None) => return Ok(()),
        };
        self.ask(&command).map(drop)
    }

    fn think(&mut self, turn: &Turn<'_>) -> Result<Answer, Fault> {
        self.catch_up(turn.plies)?;
        self.told += 1;
        let (name, time) = if turn.must_pass {
            (PASS.to_owned(), Duration::ZERO)
        } else {
            self.generate(turn)?
        };
        Ok(Answer {
            choice: (!name.eq_ignore_ascii_case("resign")).then_some(name),
            note: MoveInfo::default(),
            time,
        })
    }

    fn dead_stones(&mut self, plies: &[Ply]) -> Option<Vec<String>> {
        if !self.knows("final_status_list") {
            return None;
        }
        match (self.catch_up(plies)).and_then(|()| self.ask("final_status_list dead")) {
            Ok(stones) => Some(stones.split_whitespace().map(str::to_owned).collect()),
            Err(fault) => {
                // An answer that comes late would pass for that of the next command.
                if fault.kind != Termination::Refusal {
                    self.commands.retain(|command| command != CLEANUP);
                    self.process.kill();
                }
                None
            }
        }
    }

    fn can_clean_up(&self) -> bool {
        self.knows(CLEANUP)
    }

    fn rewind(&mut self) -> Result<(), Fault> {
        self.clear_board()
    }

    fn stderr(&mut self) -> String {
        self.process.stderr()
    }

    fn caveats(&self, game: &Spec) -> Vec<String> {
        let is_untold =
            |key: &&str| self.config.cmd.is_some() && !self.parameters_told.contains(key);
        let keys = game.keys().filter(is_untold).map(|key| format!("{key}="));
        let rules = (self.rules_untold.iter()).map(|rules| format!("the rules ({rules})"));
        let caveat =
            |what| format!("cannot be told {what} over GTP, so its args= must see to that");
        let untold = keys.chain(rules).map(caveat);
        untold.chain(self.time_caveat()).collect()
    }

    fn quit(&mut self) {
        self.process.quit();
    }
}

/// The black stones of a start position, in a game that has such a thing.
fn handicap_stones(start: &dyn Engine) -> Vec<String> {
    let board = start.abilities().go_board();
    board.map_or(Vec::new(), |board| board.stones(Side::First))
}
