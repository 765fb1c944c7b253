//! One game between two engines, judged by our rules.

use std::time::Duration;

use anyhow::{Context, Result};

use super::contestant::TimeControl;
use super::driver::{self, Clock, Driver, Ply, Starter, Turn};
use super::openings::Opening;
use super::played::{Note, Played, Termination};
use super::process::Fault;
use super::setup::{Fixture, Setup};
use super::supervisor::Supervisor;
use crate::engine::Engine;
use crate::game::{Outcome, PASS, Side, Spec, mix};
use crate::games;
use crate::io::input::quoted;

pub struct Ending {
    pub result: Outcome,
    pub termination: Termination,
    pub reason: String,
}

/// A game in progress, in the record's spelling and in each engine's.
struct Board {
    rules: Box<dyn Engine>,
    /// The same position for an engine with a notation of its own.
    mirrors: [Option<Box<dyn Engine>>; 2],
    plies: [Vec<Ply>; 2],
}

impl Board {
    fn new(game: &Spec, spellings: [Spec; 2], opening: &Opening) -> Result<Self> {
        let open = |spec: &Spec| {
            let mut engine = games::open(spec)?;
            engine.set_position(opening.fen.as_deref(), "")?;
            anyhow::Ok(engine)
        };
        let [first, second] = spellings.map(|spec| (spec != *game).then(|| open(&spec)));
        let mut board = Self {
            rules: open(game)?,
            mirrors: [first.transpose()?, second.transpose()?],
            plies: Default::default(),
        };
        for name in &opening.moves {
            board.play(name)?;
        }
        Ok(board)
    }

    /// Plays a move in the record's spelling.
    fn play(&mut self, name: &str) -> Result<()> {
        let (side, legal) = (self.rules.side_to_move(), self.rules.legal_moves());
        let name = self.rules.play(name)?;
        for (mirror, plies) in self.mirrors.iter_mut().zip(&mut self.plies) {
            let name = match mirror {
                Some(mirror) => mirror.play(&respell(&name, &legal, mirror.legal_moves())?)?,
                None => name.clone(),
            };
            plies.push(Ply {
                name,
                side,
                is_forced_pass: legal == [PASS],
            });
        }
        Ok(())
    }

    /// Plays a move as the engine of the side to move spells it.
    fn play_choice(&mut self, name: &str) -> Result<()> {
        let Some(mirror) = &mut self.mirrors[self.rules.side_to_move().index()] else {
            return self.play(name);
        };
        let name = mirror.play(name)?;
        mirror.undo()?;
        let name = respell(&name, &mirror.legal_moves(), self.rules.legal_moves())?;
        self.play(&name)
    }
}

/// The legal moves come in the same order in every notation.
fn respell(name: &str, from: &[String], to: Vec<String>) -> Result<String> {
    let found = from.iter().zip(to).find(|(known, _)| *known == name);
    Ok(found.context("the notations disagree")?.1)
}

impl Clock {
    fn new(control: TimeControl) -> Self {
        Self {
            remaining: Duration::from_millis(control.base_ms + control.increment_ms),
            increment: Duration::from_millis(control.increment_ms),
            moves_to_go: control.moves,
        }
    }

    fn spend(&mut self, time: Duration, control: TimeControl) {
        self.remaining = self.remaining.saturating_sub(time) + self.increment;
        self.moves_to_go = self.moves_to_go.map(|moves| moves - 1);
        if self.moves_to_go == Some(0) {
            self.moves_to_go = control.moves;
            self.remaining += Duration::from_millis(control.base_ms);
        }
    }
}

/// Is shown each position of a game.
pub type Spectator<'a> = &'a dyn Fn(Fixture, &dyn Engine);

/// Plays one game at a time, and keeps its engines running from game to game.
pub struct Referee<'a> {
    setup: &'a Setup,
    game: &'a Spec,
    supervisor: &'a Supervisor,
    engines: Vec<Option<Box<dyn Driver + 'a>>>,
    pub start: Starter,
    pub spectator: Spectator<'a>,
}

impl<'a> Referee<'a> {
    pub fn new(setup: &'a Setup, game: &'a Spec, supervisor: &'a Supervisor) -> Self {
        Self {
            setup,
            game,
            supervisor,
            engines: setup.engines.iter().map(|_| None).collect(),
            start: driver::start,
            spectator: &|_, _| {},
        }
    }

    pub fn play(&mut self, fixture: Fixture, opening: &Opening) -> Result<Played> {
        self.dismiss_all_but(&fixture.seats);
        let contestants = fixture.seats.map(|seat| &self.setup.engines[seat]);
        let spellings = contestants.map(|contestant| contestant.spec(self.game));
        let mut board = Board::new(self.game, spellings, opening)?;
        let mut notes = Vec::new();
        let ending = self
            .conduct(fixture, opening.fen.as_deref(), &mut board, &mut notes)
            .unwrap_or_else(|(side, fault)| {
                self.engines[fixture.seats[side.index()]] = None;
                Ending {
                    result: Outcome::Win(side.other()),
                    termination: fault.kind,
                    reason: format!("{} {fault}", contestants[side.index()].name),
                }
            });
        Ok(Played {
            number: fixture.number,
            round: fixture.round,
            first: contestants[0].name.clone(),
            second: contestants[1].name.clone(),
            result: ending.result,
            termination: ending.termination,
            reason: ending.reason,
            fen: opening.fen.clone(),
            opening: opening.moves.len(),
            moves: board.rules.history(),
            notes,
        })
    }

    /// Idle engines would hold their memory.
    fn dismiss_all_but(&mut self, seats: &[usize]) {
        for (seat, engine) in self.engines.iter_mut().enumerate() {
            if let Some(mut engine) = engine.take_if(|_| !seats.contains(&seat)) {
                engine.quit();
            }
        }
    }

    /// The engine of that index, started if it is not running.
    fn engine(&mut self, seat: usize) -> Result<&mut (dyn Driver + 'a), Fault> {
        let engine = match self.engines[seat].take() {
            Some(engine) => engine,
            None => (self.start)(&self.setup.engines[seat], self.game, self.supervisor).map_err(
                |error| Fault::new(Termination::Crash, format!("did not start: {error:#}")),
            )?,
        };
        Ok(self.engines[seat].insert(engine).as_mut())
    }

    fn prepare(&mut self, fixture: Fixture, side: Side) -> Result<(), Fault> {
        let seat = fixture.seats[side.index()];
        let seed = mix(mix(self.setup.seed) ^ (2 * fixture.number + side.index() as u64));
        let is_fresh = self.engines[seat].is_none();
        match self.engine(seat)?.new_game(seed) {
            // What went wrong after the last game does not cost this one.
            Err(_) if !is_fresh && !self.supervisor.is_called_off() => {
                self.engines[seat] = None;
                self.engine(seat)?.new_game(seed)
            }
            outcome => outcome,
        }
    }

    fn conduct(
        &mut self,
        fixture: Fixture,
        fen: Option<&str>,
        board: &mut Board,
        notes: &mut Vec<Note>,
    ) -> Result<Ending, (Side, Fault)> {
        for side in Side::BOTH {
            self.prepare(fixture, side).map_err(|fault| (side, fault))?;
        }
        let controls = fixture.seats.map(|seat| self.setup.engines[seat].tc);
        let mut clocks = controls.map(|control| control.map(Clock::new));
        loop {
            (self.spectator)(fixture, board.rules.as_ref());
            if let Some(ending) = self.verdict(board, notes) {
                return Ok(ending);
            }
            let side = board.rules.side_to_move();
            let seat = fixture.seats[side.index()];
            let turn = Turn {
                fen,
                plies: &board.plies[side.index()],
                side,
                must_pass: board.rules.legal_moves() == [PASS],
                clocks,
            };
            let answer = self.engine(seat).and_then(|engine| engine.think(&turn));
            let answer = answer.map_err(|fault| (side, fault))?;
            let Some(choice) = answer.choice else {
                return Ok(Ending {
                    result: Outcome::Win(side.other()),
                    termination: Termination::Resignation,
                    reason: format!("{} resigned", self.setup.engines[seat].name),
                });
            };
            board.play_choice(&choice).map_err(|error| {
                let cause = error.to_string();
                let prefix = format!("cannot play {}: ", quoted(&choice));
                let detail = format!("played {}: {}", quoted(&choice), cause.replace(&prefix, ""));
                (side, Fault::new(Termination::IllegalMove, detail))
            })?;
            notes.push(Note {
                ms: answer.time.as_millis() as u64,
                ..answer.note
            });
            if let Some((clock, control)) =
                clocks[side.index()].as_mut().zip(controls[side.index()])
            {
                clock.spend(answer.time, control);
            }
        }
    }

    fn verdict(&self, board: &Board, notes: &[Note]) -> Option<Ending> {
        let by_rules = board.rules.outcome().map(|result| Ending {
            result,
            termination: Termination::Normal,
            reason: String::new(),
        });
        let (plies, side) = (board.plies[0].len(), board.rules.side_to_move());
        by_rules.or_else(|| self.setup.adjudication.judge(plies, notes, side))
    }
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss_all_but(&[]);
    }
}
