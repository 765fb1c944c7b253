//! The engine of any two-player game.

use std::sync::atomic::AtomicU64;

use anyhow::{Context, Result};
use rand::{RngExt, SeedableRng};

use super::players::Role;
use super::position::Position;
use super::{
    Edit, Engine, Event, Info, Listener, Options, Players, Strategy, Variation, Verdict, skill,
};
use crate::game::{Ink, Move, Outcome, Random, Side, Term};
use crate::io::input::quoted;
use crate::learn::{Evaluation, Learner};
use crate::scene::{Scene, Viewpoint};
use crate::search::{Books, Budget, Job, Limits, Line, MAX_DEPTH, Player, Progress, Signals};

pub struct GameEngine<G: Players> {
    start: G,
    position: Position<G>,
    seat: Seat<G>,
    /// The generator, and the seed that it started from.
    random: Option<(u64, Random)>,
}

/// The one player that holds the memory budget, with what it was made for.
struct Seat<G>(Option<(Role, usize, Box<dyn Player<G>>)>);

impl<G: Players> Seat<G> {
    fn player(&mut self, game: &G, role: Role, mib: usize) -> Result<&mut dyn Player<G>> {
        // Any other player is dropped here, before the new one allocates.
        let kept = self
            .0
            .take()
            .filter(|seated| (seated.0, seated.1) == (role, mib));
        let seated = match kept {
            Some(seated) => seated,
            None => (role, mib, role.player(game, mib.saturating_mul(1 << 20))?),
        };
        Ok(self.0.insert(seated).2.as_mut())
    }
}

impl<G: Players> GameEngine<G> {
    pub fn boxed(start: G) -> Box<dyn Engine> {
        Box::new(Self {
            position: Position::new(start.clone()),
            start,
            seat: Seat(None),
            random: None,
        })
    }

    /// A generator for one search, drawn from that of the game.
    fn next_random(&mut self, seed: u64) -> Random {
        let kept = self
            .random
            .take()
            .filter(|(started_from, _)| *started_from == seed);
        let (_, random) = self
            .random
            .insert(kept.unwrap_or_else(|| (seed, Random::seed_from_u64(seed))));
        Random::seed_from_u64(random.random())
    }

    fn root_moves(&self, names: &[String]) -> Result<Vec<Move>> {
        let mut moves = self.position.game.legal_moves();
        if !names.is_empty() && !moves.is_empty() {
            let wanted: Result<Vec<Move>> =
                names.iter().map(|name| self.position.parse(name)).collect();
            let wanted = wanted.context("searchmoves")?;
            moves.retain(|mv| wanted.contains(mv));
        }
        Ok(moves)
    }
}

fn variations<G: Players>(position: &Position<G>, lines: &[Line]) -> Vec<Variation> {
    lines
        .iter()
        .map(|line| Variation {
            score: line.score,
            moves: position.names(&line.moves),
        })
        .collect()
}

fn relay<G: Players>(
    position: &Position<G>,
    progress: Progress<'_>,
    budget: Budget<'_>,
    shown: usize,
    listener: Listener<'_>,
) {
    match progress {
        Progress::Trace(path, trace) => listener(Event::Trace(&position.names(path), trace)),
        Progress::Proving(bounds) => listener(Event::Proving {
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            bounds,
        }),
        Progress::Lines(report) => listener(Event::Info(&Info {
            depth: report.depth,
            selective_depth: report.selective_depth,
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
            table_permille: report.table_permille,
            plies_per_move: 2,
            variations: variations(position, &report.lines[..shown.min(report.lines.len())]),
        })),
    }
}

impl<G: Players> Engine for GameEngine<G> {
    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> Result<()> {
        let game = match fen {
            Some(fen) => self
                .start
                .with_fen(fen)
                .with_context(|| format!("bad fen {}", quoted(fen)))?,
            None => self.start.clone(),
        };
        self.position = Position::after(game, moves)?;
        Ok(())
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        self.start.looks_like_fen(text)
    }

    fn split_expected<'a>(&self, line: &'a str) -> Option<(&'a str, f64)> {
        self.start.split_expected(line)
    }

    #[cfg(feature = "gui")]
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        self.start.split_moves(word)
    }

    fn play(&mut self, name: &str) -> Result<String> {
        let mv = self.position.parse(name)?;
        Ok(self.position.make(mv))
    }

    fn undo(&mut self) -> Result<()> {
        self.position.undo()
    }

    fn history(&self) -> Vec<String> {
        self.position.history()
    }

    fn legal_moves(&self) -> Vec<String> {
        let game = &self.position.game;
        game.legal_moves()
            .into_iter()
            .map(|mv| game.move_name(mv))
            .collect()
    }

    fn side_to_move(&self) -> Side {
        self.position.game.side_to_move()
    }

    fn outcome(&self) -> Option<Outcome> {
        self.position.game.outcome()
    }

    fn final_score(&self) -> Option<f64> {
        let game = &self.position.game;
        let sign = game.outcome()?.sign_for(game.side_to_move());
        Some(
            game.margin()
                .unwrap_or_else(|| f64::from(sign) * game.win_score(0)),
        )
    }

    fn fen(&self) -> String {
        self.position.game.fen()
    }

    fn key(&self) -> u64 {
        self.position.game.key()
    }

    fn diagram(&self) -> String {
        self.position.game.diagram()
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        self.position.game.ink(line, letter)
    }

    fn side_names(&self) -> [&'static str; 2] {
        self.start.side_names()
    }

    fn own_scene(&self, viewpoint: &Viewpoint) -> Result<Scene> {
        self.position.game.scene(&self.position.moves(), viewpoint)
    }

    fn score_scale(&self) -> f64 {
        self.start.score_scale()
    }

    fn evaluate(&mut self) -> (i32, Vec<Term>) {
        (self.position.game.evaluate(), self.position.game.terms())
    }

    fn command(&self, name: &str, argument: &str) -> Option<Result<String>> {
        self.position.game.command(name, argument)
    }

    fn perft(
        &mut self,
        depth: u32,
        signals: &Signals,
        report: &mut dyn FnMut(&str, u64),
    ) -> Option<u64> {
        self.position.perft(depth, signals, report)
    }

    fn search(
        &mut self,
        limits: &Limits,
        options: &Options,
        signals: &Signals,
        listener: Listener<'_>,
    ) -> Result<Verdict> {
        let nodes = AtomicU64::new(0);
        let budget = Budget::new(signals, &nodes);
        let moves = self.root_moves(&limits.search_moves)?;
        if moves.is_empty() {
            return Ok(Verdict::default());
        }
        let mut random = self.next_random(options.seed);
        let (position, game) = (&self.position, &self.position.game);

        let weakened = options.skill < skill::FULL_STRENGTH && limits.solve.is_none();
        let is_auto = options.strategy == Strategy::Auto;
        let node_cost = if is_auto { G::NODE_COST } else { 1.0 };
        let skill_nodes =
            weakened.then(|| skill::node_limit(options.skill, moves.len(), node_cost));
        // A depth keeps the solver and the book out of `auto`.
        let depth = (limits.depth).or((weakened && is_auto).then_some(MAX_DEPTH));
        let budget = budget
            .with_time(
                limits.allowance(
                    game.side_to_move(),
                    options.move_overhead,
                    game.moves_left(),
                ),
                limits.ponder,
            )
            .with_nodes(
                limits
                    .nodes
                    .into_iter()
                    .chain(skill_nodes)
                    .min()
                    .unwrap_or(u64::MAX),
            );
        // Thinking about an only move would waste the game clock.
        let forced = moves.len() == 1 && limits.has_clock() && !limits.ponder;
        let role = limits
            .solve
            .map_or(Role::Play(options.strategy), Role::Solve);
        let uses_book = limits.solve.is_some() || (is_auto && depth.is_none());
        let job = Job {
            moves: &moves,
            lines: options
                .multi_pv
                .max(if weakened { skill::CANDIDATES } else { 1 })
                .min(moves.len()),
            depth: if forced {
                Some(1)
            } else {
                depth.map(|depth| depth.max(1))
            },
            budget,
            threads: options.threads,
            seed: random.random(),
            selective: options.selective && !limits.full_width,
            trace: options.trace,
            book: options.book(game.books().filter(|_| uses_book)),
            listener: &|progress| relay(position, progress, budget, options.multi_pv, listener),
        };
        let lines = self
            .seat
            .player(game, role, options.hash_mib)?
            .search(game, &job);

        let chosen = if weakened {
            skill::choose(game, &moves, &lines, options.skill, &mut random)
        } else {
            lines.first().map(|line| line.moves.clone())
        };
        let choice = position.names(&chosen.unwrap_or_else(|| vec![likeliest(game, &moves)]));
        Ok(Verdict {
            choice,
            variations: variations(position, &lines),
            nodes: budget.nodes(),
        })
    }

    fn new_game(&mut self) {
        self.position = Position::new(self.start.clone());
        self.random = None;
        if let Some((.., player)) = &mut self.seat.0 {
            player.forget();
        }
    }

    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        self.position.game.edit(edit)?;
        self.position.forget_moves();
        Ok(())
    }

    fn learner(&mut self) -> Option<&mut dyn Learner> {
        self.start.learner()
    }

    fn set_evaluation(&mut self, evaluation: &Evaluation) -> Result<()> {
        let (Some(start), Some(game)) = (self.start.learner(), self.position.game.learner()) else {
            return super::refuse_weights(evaluation);
        };
        let model = start.load(evaluation)?;
        start.set_model(model.clone());
        game.set_model(model);
        // The tables hold values of the evaluation before.
        self.seat = Seat(None);
        Ok(())
    }

    fn books(&self) -> Option<&dyn Books> {
        self.position.game.books()
    }

    fn visits(&self) -> Vec<(String, u64)> {
        let visits = self.seat.0.iter().flat_map(|(.., player)| player.visits());
        visits
            .map(|(mv, count)| (self.position.game.move_name(mv), count))
            .collect()
    }
}

/// The move to play when there was no time to search: the one of `moves` with the best hint.
fn likeliest<G: Players>(game: &G, moves: &[Move]) -> Move {
    let mut best = (i32::MIN, moves[0]);
    game.clone().hinted_moves(1, |mv, hint| {
        if hint > best.0 && moves.contains(&mv) {
            best = (hint, mv);
        }
    });
    best.1
}
