//! One game between two engines, judged by our rules.

use std::collections::HashMap;

use anyhow::{Context, Result};

use crate::arena::setup::schedule::Fixture;
use crate::arena::setup::{Ending, Opening, Setup, scoring};
use crate::arena::storing::finished_game::FinishedGame;
use crate::driver::config::{ClockSetting, Protocol};
use crate::driver::process::Fault;
use crate::driver::supervisor::Supervisor;
use crate::driver::{self, Driver, MoveInfo, Ply, Starter, Termination, Turn};
use crate::engine::Engine;
use crate::game::{Outcome, PASS, Side, Spec, mix};
use crate::games;
use crate::io::input::quoted;
use crate::platform::time::system_time;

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
        let side = self.rules.side_to_move();
        let legal = self.rules.legal_moves();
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

    fn undo(&mut self) -> Result<()> {
        self.plies.iter_mut().for_each(|plies| drop(plies.pop()));
        (self.mirrors.iter_mut().flatten()).try_for_each(|mirror| mirror.undo())?;
        self.rules.undo()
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

/// Is shown each position of a game.
pub type Spectator<'a> = &'a dyn Fn(Fixture, &dyn Engine);

/// Plays one game at a time, and keeps its engines running from game to game.
pub struct Referee<'a> {
    setup: &'a Setup,
    game: &'a Spec,
    pub supervisor: &'a Supervisor,
    engines: Vec<Option<Box<dyn Driver + 'a>>>,
    /// For each engine that is known not to start, why.
    absent: Vec<Option<Fault>>,
    /// Options that each engine is given before its next game.
    pub options: Vec<Vec<(String, String)>>,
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
            absent: vec![None; setup.engines.len()],
            options: vec![Vec::new(); setup.engines.len()],
            start: driver::start,
            spectator: &|_, _| {},
        }
    }

    /// Has the engines of these names forfeit without being tried again.
    pub fn without(mut self, absent: &HashMap<String, Fault>) -> Self {
        let engines = self.setup.engines.iter();
        self.absent = engines
            .map(|engine| absent.get(&engine.name).cloned())
            .collect();
        self
    }

    pub fn is_walkover(&self, fixture: Fixture) -> bool {
        fixture
            .seats
            .iter()
            .any(|&seat| self.absent[seat].is_some())
    }

    pub fn has_clock(&self, fixture: Fixture) -> bool {
        let engines = fixture.seats.map(|seat| &self.setup.engines[seat]);
        (engines.iter()).any(|engine| engine.tc.is_some() || engine.st_ms.is_some())
    }

    pub fn play(&mut self, fixture: Fixture, opening: &Opening) -> Result<FinishedGame> {
        self.dismiss_all_but(&fixture.seats);
        let configs = fixture.seats.map(|seat| &self.setup.engines[seat]);
        let spellings = configs.map(|config| config.spec(self.game));
        let mut board = Board::new(self.game, spellings, opening)?;
        let mut notes = Vec::new();
        let ending = match fixture.seats.map(|seat| self.absent[seat].clone()) {
            [None, None] => self.conduct(fixture, opening.fen.as_deref(), &mut board, &mut notes),
            [Some(fault), None] => Err((Side::First, fault)),
            [None, Some(fault)] => Err((Side::Second, fault)),
            _ => Ok(Ending::new(
                Outcome::Draw,
                Termination::Crash,
                "neither engine started",
            )),
        };
        let ending = ending.unwrap_or_else(|(side, fault)| self.forfeit(fixture, side, fault));
        Ok(FinishedGame {
            number: fixture.number,
            round: fixture.round,
            first: configs[0].name.clone(),
            second: configs[1].name.clone(),
            result: ending.result,
            termination: ending.termination,
            reason: ending.reason,
            stderr: ending.stderr,
            dead: ending.dead,
            date: today(),
            fen: opening.fen.clone(),
            opening: opening.moves.len(),
            moves: board.rules.history(),
            notes,
        })
    }

    /// Ends the engine at fault.
    fn forfeit(&mut self, fixture: Fixture, side: Side, fault: Fault) -> Ending {
        let seat = fixture.seats[side.index()];
        let reason = format!("{} {fault}", self.setup.engines[seat].name);
        Ending {
            stderr: (self.engines[seat].take()).map_or(fault.stderr, |mut engine| engine.stderr()),
            ..Ending::new(Outcome::Win(side.other()), fault.kind, reason)
        }
    }

    /// Ends the idle engines, which would hold their memory, and those that restart for each game.
    fn dismiss_all_but(&mut self, seats: &[usize]) {
        for (seat, engine) in self.engines.iter_mut().enumerate() {
            if let Some(mut engine) =
                engine.take_if(|_| !seats.contains(&seat) || self.setup.engines[seat].restart)
            {
                engine.quit();
            }
        }
    }

    /// The engine of that index, started if it is not running.
    fn engine(&mut self, seat: usize) -> Result<&mut (dyn Driver + 'a), Fault> {
        let engine = match self.engines[seat].take() {
            Some(engine) => engine,
            None => (self.start)(&self.setup.engines[seat], self.game, self.supervisor)
                .map_err(|error| Fault::of_start(&error))?,
        };
        Ok(self.engines[seat].insert(engine).as_mut())
    }

    fn prepare(&mut self, fixture: Fixture, side: Side) -> Result<(), Fault> {
        let seat = fixture.seats[side.index()];
        let seed = mix(mix(self.setup.seed) ^ (2 * fixture.number + side.index() as u64));
        let is_fresh = self.engines[seat].is_none();
        let options = self.options[seat].clone();
        let begin = |engine: &mut dyn Driver| {
            for (name, value) in &options {
                (engine.set_option(name, value)).map_err(|error| {
                    Fault::new(Termination::Refusal, format!("failed: {error:#}"))
                })?;
            }
            engine.new_game(seed)
        };
        match begin(self.engine(seat)?) {
            // What went wrong after the last game does not cost this one.
            Err(_) if !is_fresh && !self.supervisor.is_called_off() => {
                self.engines[seat] = None;
                begin(self.engine(seat)?)
            }
            outcome => outcome,
        }
    }

    fn conduct(
        &mut self,
        fixture: Fixture,
        fen: Option<&str>,
        board: &mut Board,
        notes: &mut Vec<MoveInfo>,
    ) -> Result<Ending, (Side, Fault)> {
        for side in Side::BOTH {
            self.prepare(fixture, side).map_err(|fault| (side, fault))?;
        }
        let controls = fixture.seats.map(|seat| self.setup.engines[seat].tc);
        let mut clocks = controls.map(|control| control.map(ClockSetting::start));
        let mut is_cleanup = false;
        loop {
            (self.spectator)(fixture, board.rules.as_ref());
            if let Some(result) = board.rules.outcome() {
                let may_resume = !is_cleanup && notes.len() >= 2;
                if let Some(ending) = self.settle(fixture, board, result, may_resume) {
                    return Ok(ending);
                }
                is_cleanup = true;
                // The two passes are taken back, so that the record remains a legal game.
                for side in Side::BOTH {
                    notes.pop();
                    let undone = board
                        .undo()
                        .map_err(|error| Fault::new(Termination::Refusal, error.to_string()));
                    (undone.and_then(|()| self.engine(fixture.seats[side.index()])?.rewind()))
                        .map_err(|fault| (side, fault))?;
                }
            }
            let plies = board.plies[0].len();
            let to_move = board.rules.side_to_move();
            if let Some(ending) = self.setup.adjudication.judge(plies, notes, to_move) {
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
                is_cleanup,
            };
            let answer = self.engine(seat).and_then(|engine| engine.think(&turn));
            let answer = answer.map_err(|fault| (side, fault))?;
            let Some(choice) = answer.choice else {
                let reason = format!("{} resigned", self.setup.engines[seat].name);
                return Ok(Ending::new(
                    Outcome::Win(side.other()),
                    Termination::Resignation,
                    reason,
                ));
            };
            board.play_choice(&choice).map_err(|error| {
                let cause = error.to_string();
                let prefix = format!("cannot play {}: ", quoted(&choice));
                let detail = format!("played {}: {}", quoted(&choice), cause.replace(&prefix, ""));
                (side, Fault::new(Termination::IllegalMove, detail))
            })?;
            notes.push(MoveInfo {
                ms: answer.time.as_millis() as u64,
                ..answer.note
            });
            if let Some(clock) = &mut clocks[side.index()] {
                clock.run(answer.time);
                clock.press();
            }
        }
    }

    /// The ending of a game that by our rules has this `result`. In Go both sides may name the dead
    /// stones, and if that gives two winners there is no ending yet: they have to play on.
    fn settle(
        &mut self,
        fixture: Fixture,
        board: &Board,
        result: Outcome,
        may_resume: bool,
    ) -> Option<Ending> {
        let Some(stones) = board.rules.go_board() else {
            return Some(Ending::new(result, Termination::Normal, ""));
        };
        let own_count = stones.final_count();
        let mut can_all_capture = true;
        let opinions = Side::BOTH.map(|side| {
            let seat = fixture.seats[side.index()];
            let config = &self.setup.engines[seat];
            let mut engine = self.engines[seat].as_mut();
            let dead =
                (engine.as_mut()).and_then(|engine| engine.dead_stones(&board.plies[side.index()]));
            can_all_capture &=
                config.proto != Protocol::Gtp || engine.is_some_and(|engine| engine.can_clean_up());
            match dead.and_then(|dead| stones.count_without(&dead).ok()) {
                Some(count) => (config.name.clone(), count),
                None => ("the referee".to_owned(), own_count.clone()),
            }
        });
        scoring::agreement(&opinions, result).or_else(|| {
            (!may_resume || !can_all_capture).then(|| scoring::ruling(own_count, &opinions))
        })
    }
}

fn today() -> Option<String> {
    let now = jiff::Timestamp::try_from(system_time()).ok()?;
    Some(now.strftime("%Y.%m.%d").to_string())
}

impl Drop for Referee<'_> {
    fn drop(&mut self) {
        self.dismiss_all_but(&[]);
    }
}
