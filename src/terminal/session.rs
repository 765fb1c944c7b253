//! One game at the terminal: whose turn it is, and what each command does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::clock::face;
use super::command::{self, Command};
use super::prompt::Prompt;
use super::show::{self, tell};
use super::{Clocks, Player};
use crate::engine::{Edit, Engine, Options, Variation};
use crate::game::{Outcome, PASS, Side, Spec};
use crate::games;
use crate::io::input::{items, quoted};
use crate::io::output;
use crate::protocol::uci::evaluation;
use crate::record::{Collection, Format, Opened, RecordedGame};
use crate::review::words;
use crate::search::{Clock, Limits};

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
    /// Whether the side to move has run out of time.
    has_flag_fallen: bool,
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
            has_flag_fallen: false,
        })
    }

    fn outcome(&self) -> Option<Outcome> {
        let on_time = Outcome::Win(self.engine.side_to_move().other());
        (self.engine.result().map(|(outcome, _)| outcome))
            .or(self.has_flag_fallen.then_some(on_time))
    }

    /// The plies played, and the side to move.
    fn turn(&self) -> (usize, Side) {
        (self.engine.history().len(), self.engine.side_to_move())
    }
}

/// How long the engine and the players may think.
pub struct Timing {
    pub hints: Limits,
    /// Of the engine's moves, beside its clock.
    pub moves: Limits,
    pub clocks: Option<Clocks>,
}

/// Opens a file of games. Bare moves are taken to be those of the given game.
pub type Loader = fn(&Path, &Spec) -> Result<Collection>;

pub struct Session {
    loader: Loader,
    /// What fills in all that a record leaves open.
    usual: Spec,
    game: Game,
    seats: [Player; 2],
    timing: Timing,
    options: Options,
    /// The files that this game was saved to, which it may replace.
    saved: Vec<PathBuf>,
}

impl Session {
    pub fn new(
        loader: Loader,
        usual: &Spec,
        record: RecordedGame,
        opened: Option<Opened>,
        seats: [Player; 2],
        timing: Timing,
        options: Options,
    ) -> Result<Self> {
        Ok(Self {
            loader,
            usual: usual.clone(),
            game: Game::of(record, opened)?,
            seats,
            timing,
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
        self.begin_turn();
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
        match self.game.outcome() {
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
        if let Some((outcome, _)) = engine.result() {
            if let Some(board) = engine.go_board() {
                tell(&show::dead_stones(board, self.has_human()));
            }
            tell(&show::result(engine, self.game.players, outcome));
        } else if self.game.has_flag_fallen {
            self.announce_flag();
        } else if let Some(clocks) = &self.timing.clocks {
            let (plies, mover) = self.game.turn();
            let mut readings = clocks.at(plies);
            readings[mover.index()] = clocks
                .running(plies, mover)
                .unwrap_or(readings[mover.index()]);
            let clock =
                |side: Side| format!("{} {}", self.name(side), face(readings[side.index()]));
            let clocks = Vec::from_iter(show::sides(self.game.players).map(clock));
            tell(&format!("Clocks: {}", clocks.join(", ")));
        }
    }

    /// Shows a position that was reached without a move, and starts its clock.
    fn begin_turn(&mut self) {
        self.game.has_flag_fallen = false;
        self.timing.clocks.iter_mut().for_each(Clocks::begin_turn);
        self.show();
    }

    fn announce_flag(&self) {
        let mover = self.game.engine.side_to_move();
        tell(&match self.game.players {
            1 => "The time is up.".to_owned(),
            _ => format!("{} wins on time.", self.name(mover.other())),
        });
    }

    /// What the side to move has left. If that is nothing, the game ends.
    fn read_clock(&mut self) -> Option<Clock> {
        let clocks = (self.timing.clocks.as_ref()).filter(|_| self.game.outcome().is_none())?;
        let (plies, mover) = self.game.turn();
        let left = clocks.running(plies, mover);
        if left.is_none() {
            self.game.has_flag_fallen = true;
            self.announce_flag();
        }
        left
    }

    fn play(&mut self, name: &str) -> Result<()> {
        ensure!(!self.game.has_flag_fallen, "the game is over");
        let left = self.read_clock();
        let (plies, mover) = self.game.turn();
        if self.game.has_flag_fallen {
            return Ok(());
        }
        let name = self.game.engine.play(name)?;
        if let Some((clocks, left)) = self.timing.clocks.as_mut().zip(left) {
            clocks.press(plies, mover, left);
        }
        self.game.undone.clear();
        tell(&format!("{} plays {name}.", self.name(mover)));
        self.show();
        Ok(())
    }

    /// A pass changes nothing on the board, so it is easily missed.
    fn announce_pass(&mut self, was_forced: bool) {
        let passer = self.name(self.game.engine.side_to_move().other());
        let engine = self.game.engine.as_mut();
        let would_end = engine.play(PASS).is_ok_and(|_| {
            let is_over = engine.is_over();
            engine.undo().is_ok() && is_over
        });
        tell(&match (was_forced, would_end) {
            (_, true) => format!("{passer} passes. Another pass ends the game."),
            (true, _) => format!("{passer} has no move, and passes."),
            _ => format!("{passer} passes."),
        });
    }

    fn let_engines_move(&mut self) -> Result<()> {
        while let Player::Engine(strategy, skill) = self.mover() {
            let limits = Limits {
                clocks: [self.read_clock(); 2],
                ..self.timing.moves.clone()
            };
            if self.game.outcome().is_some() {
                break;
            }
            let options = Options {
                strategy,
                skill,
                ..self.options.clone()
            };
            let verdict = self.game.engine.think(&limits, &options)?;
            let Some(name) = verdict.choice.first() else {
                tell("The engine finds no way to the goal.");
                break;
            };
            let is_forced = self.game.engine.legal_moves().len() == 1;
            self.play(name)?;
            if name == PASS && self.game.outcome().is_none() && self.mover() == Player::Human {
                self.announce_pass(is_forced);
            }
        }
        Ok(())
    }

    /// Says whether to go on.
    fn obey(&mut self, command: Command<'_>) -> Result<bool> {
        if !matches!(command, Command::Move(_)) {
            self.read_clock();
        }
        match command {
            Command::Quit => return Ok(false),
            Command::Help => tell(&command::help()),
            Command::Board => self.show(),
            Command::Legal => tell(&listed(&self.game.engine.legal_moves())),
            Command::History => tell(&listed(&self.game.engine.history())),
            Command::Hint => self.hint()?,
            Command::Eval => self.evaluate()?,
            Command::Mark { points, are_dead } => self.mark(points, are_dead)?,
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
        ensure!(!self.game.engine.is_over(), "the game is over");
        let verdict = self.game.engine.think(&self.timing.hints, &self.options)?;
        let best = verdict.variations.into_iter().next();
        let best = best.context("the search was too short to find anything")?;
        let verdict = words::verdict(self.game.engine.as_ref(), self.game.players, &best);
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

    /// Overrules the engine on whether the chains at `points` are dead.
    fn mark(&mut self, points: &str, are_dead: bool) -> Result<()> {
        let engine = self.game.engine.as_mut();
        let board = engine.go_board().context("only Go has dead stones")?;
        ensure!(
            engine.is_over(),
            "stones are marked once both sides have passed"
        );
        let mut dead = board.final_count().dead;
        for point in items(points) {
            let chain = board.count_without(&[point.to_owned()])?.dead;
            ensure!(!chain.is_empty(), "there is no stone at {}", quoted(point));
            dead.retain(|known| !chain.contains(known));
            dead.extend(chain.into_iter().filter(|_| are_dead));
        }
        engine.edit(Edit::Dead(&dead))?;
        self.show();
        Ok(())
    }

    /// Goes back to the last position in which a human had to move.
    fn undo(&mut self) -> Result<()> {
        let history = self.game.engine.history();
        let before = self.game.undone.len();
        for name in history.into_iter().rev() {
            self.game.engine.undo()?;
            self.game.undone.push(name);
            if self.mover() == Player::Human {
                self.begin_turn();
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
        self.begin_turn();
        Ok(())
    }

    fn begin_again(&mut self) -> Result<()> {
        self.game
            .engine
            .set_position(self.game.start.as_deref(), "")?;
        self.game.undone.clear();
        self.game.opened = None;
        self.saved.clear();
        self.timing.clocks.iter_mut().for_each(Clocks::reset);
        self.begin_turn();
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
        if self.game.has_flag_fallen && self.game.players > 1 {
            (record.result, record.margin) = (self.game.outcome(), "T".to_owned());
        }
        for side in show::sides(self.game.players) {
            record.players[side.index()] = self.seats[side.index()].to_string();
        }
        let format = Format::of_path(&path)?;
        match opened {
            Some(opened) if format.is_none_or(|format| format == opened.record.format) => {
                output::save(
                    &path,
                    opened.record.format.file_kind(),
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
        let collection = (self.loader)(path, &self.usual)?;
        let opened = collection.open_or_else_as(number, &self.usual, &self.game.spec);
        let opened = opened.with_context(|| path.display().to_string())?;
        let remarks = opened.remarks();
        self.game = Game::of(opened.game.clone(), Some(opened))?;
        self.saved.clear();
        remarks.iter().for_each(|remark| tell(remark));
        self.introduce();
        self.timing.clocks.iter_mut().for_each(Clocks::reset);
        self.begin_turn();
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
