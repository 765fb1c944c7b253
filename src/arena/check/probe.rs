//! The engine under test, and the steps that situations are made of.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Checker;
use crate::driver::config::Protocol;
use crate::driver::launch;
use crate::driver::process::{FLUSH_CURE, Fault, Process};
use crate::driver::supervisor::Supervisor;
use crate::driver::uci::{Dialect, GAME, UciOption, VARIANT, is_refusal};
use crate::engine::Engine;
use crate::game::Spec;
use crate::games;
use crate::io::input::quoted;

/// Starting up may take this many times as long as an answer.
const START_FACTOR: u32 = 5;

pub enum Finding {
    /// Breaks a GUI, a runner or a script.
    Defect(String),
    /// Departs from the protocol in a way that most of them tolerate.
    Quirk(String),
    Untested(String),
}

impl Finding {
    pub fn into_text(self) -> String {
        let (Self::Defect(text) | Self::Quirk(text) | Self::Untested(text)) = self;
        text
    }
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self::Defect(fault.detail)
    }
}

pub type Step<T = ()> = Result<T, Finding>;

pub fn require(holds: bool, otherwise: impl Into<String>) -> Step {
    holds
        .then_some(())
        .ok_or_else(|| Finding::Defect(otherwise.into()))
}

pub fn prefer(holds: bool, otherwise: impl Into<String>) -> Step {
    holds
        .then_some(())
        .ok_or_else(|| Finding::Quirk(otherwise.into()))
}

pub fn begins(line: &str, word: &str) -> bool {
    line.split_whitespace().next() == Some(word)
}

/// The move in a `bestmove` line, unless it stands for none.
pub fn move_in(line: &str) -> Option<&str> {
    let name = line.split_whitespace().nth(1)?;
    (!matches!(name, "0000" | "(none)" | "none" | "null")).then_some(name)
}

pub fn position(moves: &[String]) -> String {
    match moves {
        [] => "position startpos".to_owned(),
        _ => format!("position startpos moves {}", moves.join(" ")),
    }
}

pub struct Subject<'a> {
    checker: &'a Checker,
    supervisor: &'a Supervisor,
    pub dialect: &'static Dialect,
    /// The reply to the handshake.
    pub greeting: Vec<String>,
    /// The commands that set the game and the options.
    setup: Vec<String>,
    /// The game, if anyply has its rules.
    game: Option<Spec>,
}

impl<'a> Subject<'a> {
    pub fn meet(checker: &'a Checker, supervisor: &'a Supervisor) -> Result<Self> {
        let mut failures = Vec::new();
        let protocols = [Protocol::Uci, Protocol::Ugi].into_iter();
        for protocol in
            protocols.filter(|&tried| checker.protocol.is_none_or(|given| given == tried))
        {
            let mut subject = Self {
                checker,
                supervisor,
                dialect: Dialect::of(protocol),
                greeting: Vec::new(),
                setup: Vec::new(),
                game: None,
            };
            let greeting = subject.spawn()?.shake_hands();
            match greeting {
                Ok(greeting) => {
                    subject.greeting = greeting;
                    return subject.plan_setup().map(|()| subject);
                }
                Err(finding) => failures.push(finding.into_text()),
            }
        }
        failures.dedup();
        bail!(
            "the handshake failed, so no GUI can load this engine: it {}",
            failures.join(", and ")
        )
    }

    pub fn offer(&self, name: &str) -> Option<UciOption> {
        let mut offers = self
            .greeting
            .iter()
            .filter_map(|line| UciOption::parse(line));
        offers.find(|offer| offer.name.eq_ignore_ascii_case(name))
    }

    fn plan_setup(&mut self) -> Result<()> {
        let given = self.checker.game.as_ref();
        if let Some(game) = given {
            games::open(game)?;
            let offer = self.offer(GAME).or(self.offer(VARIANT));
            self.setup
                .extend(offer.map(|offer| offer.command(&game.to_string())));
        }
        let announced = || self.offer(GAME)?.values("default").next()?.parse().ok();
        // An option may change the game, so trust the announced default only if none is set.
        let announced = announced().filter(|_| self.checker.options.is_empty());
        self.game = given.cloned().or(announced);
        for option in &self.checker.options {
            let (name, value) = option.split_once('=').unwrap_or((option, ""));
            let offer = self.offer(name);
            let offer =
                offer.with_context(|| format!("the engine has no option {}", quoted(name)))?;
            self.setup.push(offer.command(value));
        }
        Ok(())
    }

    fn spawn(&self) -> Result<Probe<'_>> {
        let (program, arguments) =
            (self.checker.command.split_first()).context("there is no command")?;
        let mut command = launch::command(Some(program), None)?;
        command.args(arguments);
        Ok(Probe {
            subject: self,
            process: launch::spawn(command, program, "engine", self.supervisor)?,
            patience: self.checker.patience,
        })
    }

    /// A fresh process, ready to search the start position.
    pub fn start(&self) -> Step<Probe<'_>> {
        let mut probe = self
            .spawn()
            .map_err(|error| Finding::Defect(format!("{error:#}")))?;
        probe.shake_hands()?;
        probe.patience *= START_FACTOR;
        for command in &self.setup {
            let refusal = probe
                .tell(command)?
                .into_iter()
                .find(|line| is_refusal(line));
            require(refusal.is_none(), format!("refused {}", quoted(command)))?;
        }
        probe.tell(&format!("{}newgame\nposition startpos", self.dialect.hello))?;
        probe.patience = self.checker.patience;
        Ok(probe)
    }

    pub fn game_name(&self) -> Option<String> {
        self.game.as_ref().map(Spec::to_string)
    }

    /// Our own rules of the game, at its start.
    pub fn rules(&self) -> Option<Box<dyn Engine>> {
        games::open(self.game.as_ref()?).ok()
    }
}

pub struct Probe<'a> {
    pub subject: &'a Subject<'a>,
    pub process: Process<'a>,
    pub patience: Duration,
}

impl Probe<'_> {
    fn shake_hands(&mut self) -> Step<Vec<String>> {
        let hello = self.subject.dialect.hello;
        let deadline = self.process.send(hello) + self.patience * START_FACTOR;
        self.read(&format!("{hello}ok"), hello, deadline)
    }

    fn read(&mut self, word: &str, after: &str, deadline: Instant) -> Step<Vec<String>> {
        let mut lines: Vec<String> = Vec::new();
        while !lines.last().is_some_and(|line| begins(line, word)) {
            let Some(line) = self.process.line(deadline)? else {
                let hint = self.process.unflushed_hint();
                return Err(Finding::Defect(format!(
                    "sent no {word} after {}{hint}",
                    quoted(after)
                )));
            };
            lines.push(line.text);
        }
        Ok(lines)
    }

    /// Reads lines up to and including one that begins with `word`. `after` names the cause, for errors.
    pub fn expect(&mut self, word: &str, after: &str) -> Step<Vec<String>> {
        self.read(word, after, Instant::now() + self.patience)
    }

    pub fn ask(&mut self, command: &str, word: &str) -> Step<Vec<String>> {
        self.process.send(command);
        self.expect(word, command.lines().last().unwrap_or_default())
    }

    /// Sends `command` and `isready`, and gives the lines before `readyok`.
    pub fn tell(&mut self, command: &str) -> Step<Vec<String>> {
        let mut lines = self.ask(format!("{command}\nisready").trim_start(), "readyok")?;
        lines.pop();
        Ok(lines)
    }

    /// The `bestmove` line that `command` leads to.
    pub fn search(&mut self, command: &str) -> Step<String> {
        match self.ask(command, "bestmove") {
            Ok(mut lines) => Ok(lines.pop().unwrap_or_default()),
            Err(Finding::Defect(silence))
                if silence.starts_with("sent no") && self.holds_back_move() =>
            {
                Err(Finding::Defect(format!(
                    "{silence} until the next command; {FLUSH_CURE}"
                )))
            }
            Err(finding) => Err(finding),
        }
    }

    /// Whether an overdue move appears with the reply to `isready`, which suggests unflushed output.
    fn holds_back_move(&mut self) -> bool {
        (self.tell("")).is_ok_and(|lines| lines.iter().any(|line| begins(line, "bestmove")))
    }

    /// Requires that `command` gives a move, and a legal one for the start position.
    pub fn opens(&mut self, command: &str) -> Step {
        let line = self.search(command)?;
        let is_legal =
            |name| (self.subject.rules()).is_none_or(|mut rules| rules.play(name).is_ok());
        require(
            move_in(&line).is_some_and(is_legal),
            format!(
                "answered {} with {}, which is no legal move",
                quoted(command),
                quoted(&line)
            ),
        )
    }

    /// Whatever the engine prints in `time`.
    pub fn listen(&mut self, time: Duration) -> Step<Vec<String>> {
        let deadline = Instant::now() + time;
        let mut lines = Vec::new();
        while let Some(line) = self.process.line(deadline)? {
            lines.push(line.text);
        }
        Ok(lines)
    }

    /// Waits for the process to exit, and returns its last lines and status. `after` is for the error.
    pub fn ending(&mut self, after: &str) -> Step<(Vec<String>, ExitStatus)> {
        let deadline = Instant::now() + self.patience;
        let mut lines = Vec::new();
        while let Ok(Some(line)) = self.process.line(deadline) {
            lines.push(line.text);
        }
        let status = self
            .process
            .exit_status(deadline.saturating_duration_since(Instant::now()));
        let running = || Finding::Defect(format!("kept running after {after}"));
        Ok((lines, status.ok_or_else(running)?))
    }
}
