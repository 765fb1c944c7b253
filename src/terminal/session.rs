//! One game at the terminal: whose turn it is, and what each command does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Player;
use super::command::{self, Command};
use super::prompt::Prompt;
use super::show::{self, tell};
use crate::arena::load_collection;
use crate::engine::{Engine, Options, Variation, Verdict};
use crate::game::{Side, Spec};
use crate::games;
use crate::io::output;
use crate::protocol::uci::evaluation;
use crate::record::{Format, Opened, RecordedGame};
use crate::search::Limits;

/// The game being played.
struct Game {
    spec: Spec,
    start: Option<String>,
    engine: Box<dyn Engine>,
    players: u8,
    /// The moves that were taken back, the next one last.
    undone: Vec<String>,
    /// The file that it came from, which is saved with it.
    opened: Option<Opened>,
}

impl Game {
    fn of(record: RecordedGame, opened: Option<Opened>) -> Result<Self> {
        let engine = record.engine_after(record.moves.len())?;
        Ok(Self {
            players: games::find(&record.spec)?.players,
            // A saved game must not depend on a file staying as it is now.
            spec: record.spec.self_contained()?,
            start: record.start,
            engine,
            undone: Vec::new(),
            opened,
        })
    }
}

pub struct Session {
    /// What fills in all that a record leaves open.
    usual: Spec,
    game: Game,
    seats: [Player; 2],
    /// For the engine's moves and for hints.
    limits: Limits,
    options: Options,
    /// The files that this game was saved to, which it may replace.
    saved: Vec<PathBuf>,
}

impl Session {
    pub fn new(
        usual: &Spec,
        record: RecordedGame,
        opened: Option<Opened>,
        seats: [Player; 2],
        limits: Limits,
        options: Options,
    ) -> Result<Self> {
        Ok(Self {
            usual: usual.clone(),
            game: Game::of(record, opened)?,
            seats,
            limits,
            options,
            saved: Vec::new(),
        })
    }

    /// Plays until the input ends or, if engines play alone from the start, the game does.
    pub fn run(&mut self) -> Result<()> {
        let mut prompt = Prompt::new()?;
        let is_watched = self.has_human();
        self.introduce();
        if is_watched {
            tell("Type a move, or help.");
        }
        self.show();
        self.let_engines_move()?;
        while is_watched
            && let Some(line) = prompt.ask(&self.question(), self.game.engine.legal_moves())?
        {
            let obeyed = line.and_then(|line| self.obey(Command::parse(&line)?));
            match obeyed {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => tell(&format!("{error:#}")),
            }
        }
        Ok(())
    }

    fn has_human(&self) -> bool {
        show::sides(self.game.players).any(|side| self.seats[side.index()] == Player::Human)
    }

    fn mover(&self) -> Player {
        self.seats[self.game.engine.side_to_move().index()]
    }

    fn name(&self, side: Side) -> &'static str {
        self.game.engine.side_names()[side.index()]
    }

    fn question(&self) -> String {
        match self.game.engine.outcome() {
            None => format!("{}> ", self.name(self.game.engine.side_to_move())),
            Some(_) => "> ".to_owned(),
        }
    }

    fn introduce(&self) {
        let seat = |side: Side| format!("{} is {}", self.name(side), self.seats[side.index()]);
        let seats = Vec::from_iter(show::sides(self.game.players).map(seat));
        tell(&format!("{}: {}.", self.game.spec.name(), seats.join(", ")));
    }

    fn show(&self) {
        let engine = self.game.engine.as_ref();
        show::board(engine);
        if let Some(outcome) = engine.outcome() {
            tell(&show::result(engine, self.game.players, outcome));
        }
    }

    fn play(&mut self, name: &str) -> Result<()> {
        let mover = self.name(self.game.engine.side_to_move());
        let name = self.game.engine.play(name)?;
        self.game.undone.clear();
        tell(&format!("{mover} plays {name}."));
        self.show();
        Ok(())
    }

    fn search(&mut self, options: &Options) -> Result<Verdict> {
        (self.game.engine).think(&self.limits, options)
    }

    fn let_engines_move(&mut self) -> Result<()> {
        while self.game.engine.outcome().is_none()
            && let Player::Engine(strategy, skill) = self.mover()
        {
            let options = Options {
                strategy,
                skill,
                ..self.options.clone()
            };
            let Some(name) = self.search(&options)?.choice.into_iter().next() else {
                tell("The engine finds no way to the goal.");
                break;
            };
            self.play(&name)?;
        }
        Ok(())
    }

    /// Says whether to go on.
    fn obey(&mut self, command: Command<'_>) -> Result<bool> {
        match command {
            Command::Quit => return Ok(false),
            Command::Help => tell(&command::help()),
            Command::Board => self.show(),
            Command::Legal => tell(&listed(&self.game.engine.legal_moves())),
            Command::History => tell(&listed(&self.game.engine.history())),
            Command::Hint => self.hint()?,
            Command::Eval => self.evaluate()?,
            Command::Undo => self.undo()?,
            Command::Save { path, replace } => self.save(path, replace)?,
            Command::Redo => self.redo()?,
            Command::Load(path, number) => self.load(&path, number)?,
            Command::New => self.begin_again()?,
            Command::Move(name) => self.play(name)?,
            Command::Seat(side, player) => {
                ensure!(
                    side == Side::First || self.game.players > 1,
                    "this game has one player"
                );
                self.seats[side.index()] = player;
                self.introduce();
            }
        }
        self.let_engines_move()?;
        Ok(true)
    }

    /// The best line at full strength, and its score in words.
    fn best_line(&mut self) -> Result<(Variation, String)> {
        ensure!(self.game.engine.outcome().is_none(), "the game is over");
        let best = self
            .search(&self.options.clone())?
            .variations
            .into_iter()
            .next();
        let best = best.context("the search was too short to find anything")?;
        let verdict = show::verdict(self.game.engine.as_ref(), self.game.players, &best);
        Ok((best, verdict))
    }

    fn hint(&mut self) -> Result<()> {
        let (Variation { moves, .. }, verdict) = self.best_line()?;
        tell(&format!(
            "Hint: {} ({verdict}: {})",
            moves[0],
            show::line(&moves)
        ));
        Ok(())
    }

    fn evaluate(&mut self) -> Result<()> {
        let (_, verdict) = self.best_line()?;
        let (total, terms) = self.game.engine.evaluate();
        tell(&format!(
            "{}\nAfter a search: {verdict}.",
            evaluation(total, &terms)
        ));
        Ok(())
    }

    /// Goes back to the last position in which a human had to move.
    fn undo(&mut self) -> Result<()> {
        let (history, before) = (self.game.engine.history(), self.game.undone.len());
        for name in history.into_iter().rev() {
            self.game.engine.undo()?;
            self.game.undone.push(name);
            if self.mover() == Player::Human {
                self.show();
                return Ok(());
            }
        }
        for name in self.game.undone.drain(before..).rev() {
            self.game.engine.play(&name)?;
        }
        anyhow::bail!("there is no move of yours to undo")
    }

    fn redo(&mut self) -> Result<()> {
        ensure!(!self.game.undone.is_empty(), "there is no move to redo");
        while let Some(name) = self.game.undone.pop() {
            self.game.engine.play(&name)?;
            if self.mover() == Player::Human {
                break;
            }
        }
        self.show();
        Ok(())
    }

    fn begin_again(&mut self) -> Result<()> {
        self.game
            .engine
            .set_position(self.game.start.as_deref(), "")?;
        self.game.undone.clear();
        self.game.opened = None;
        self.saved.clear();
        self.show();
        Ok(())
    }

    fn save(&mut self, path: PathBuf, replace: bool) -> Result<()> {
        ensure!(
            replace || self.saved.contains(&path) || !path.is_file(),
            "{} exists; 'save! FILE' replaces it",
            path.display()
        );
        let Game {
            spec,
            start,
            engine,
            opened,
            ..
        } = &self.game;
        let mut record = RecordedGame::of(spec, start.as_deref(), engine.as_ref());
        for side in show::sides(self.game.players) {
            record.players[side.index()] = self.seats[side.index()].to_string();
        }
        let format = Format::of_path(&path)?;
        match opened {
            Some(opened) if format.is_none_or(|format| format == opened.record.format) => {
                output::save(
                    &path,
                    opened.text_with(&opened.with_line(&record)?).as_bytes(),
                )?;
            }
            Some(opened) => {
                record.players.clone_from(&opened.game.players);
                record.save(&path)?;
                tell("In another format, only the players and the moves that led here are kept.");
            }
            None => record.save(&path)?,
        }
        tell(&format!("Saved {}.", path.display()));
        self.saved.push(path);
        Ok(())
    }

    fn load(&mut self, path: &Path, number: usize) -> Result<()> {
        let collection = load_collection(path)?;
        let opened = collection.open_or_else_as(number, &self.usual, &self.game.spec);
        let opened = opened.with_context(|| path.display().to_string())?;
        let remarks = opened.remarks();
        self.game = Game::of(opened.game.clone(), Some(opened))?;
        self.saved.clear();
        remarks.iter().for_each(|remark| tell(remark));
        self.introduce();
        self.show();
        Ok(())
    }
}

fn listed(moves: &[String]) -> String {
    if moves.is_empty() {
        "(none)".to_owned()
    } else {
        moves.join(" ")
    }
}
