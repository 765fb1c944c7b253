//! The searcher of a game for two: it turns limits and options into a job for the right player.

use std::sync::atomic::AtomicU64;

use anyhow::{Result, ensure};
use rand::{RngExt, SeedableRng};

use super::players::Role;
use super::{
    Abilities, Engine, Event, GameEngine, GameState, Info, Listener, Options, Players, Searcher,
    Strategy, Variation, Verdict, skill,
};
use crate::game::{Move, PASS, Random, Term, View};
use crate::learn::graph::{GraphGame, Judge};
use crate::learn::{Evaluation, Learner};
use crate::scene::Scenery;
use crate::search::{
    Budget, Findings, Job, Limits, Line, MAX_DEPTH, Player, Progress, Restriction, Signals,
};

/// The one player that holds the memory budget.
pub struct Seat<G> {
    /// With its role and its MiB.
    player: Option<(Role, usize, Box<dyn Player<G>>)>,
    /// The generator, and the seed that it started from.
    random: Option<(u64, Random)>,
}

impl<G: Players> Seat<G> {
    fn player(&mut self, game: &G, role: Role, mib: usize) -> Result<&mut dyn Player<G>> {
        // Any other player is dropped here, before the new one allocates.
        let kept = (self.player.take()).filter(|seated| (seated.0, seated.1) == (role, mib));
        let seated = match kept {
            Some(seated) => seated,
            None => (role, mib, role.player(game, mib.saturating_mul(1 << 20))?),
        };
        Ok(self.player.insert(seated).2.as_mut())
    }

    /// A generator for one search, drawn from that of the game.
    fn next_random(&mut self, seed: u64) -> Random {
        let kept = self.random.take().filter(|&(first, _)| first == seed);
        let kept = kept.unwrap_or_else(|| (seed, Random::seed_from_u64(seed)));
        Random::seed_from_u64(self.random.insert(kept).1.random())
    }
}

impl<G: Players + Abilities + View + Scenery> GameEngine<G, Seat<G>> {
    /// The engine of a game for two.
    pub fn boxed(start: G) -> Box<dyn Engine> {
        let (player, random) = (None, None);
        Box::new(Self::new(start, Seat { player, random }))
    }
}

/// Names moves that are played in turn from the root. With this, reporting is compiled only once.
type Names<'a> = &'a (dyn Fn(&[Move]) -> Vec<String> + Sync);

fn variations(names: Names<'_>, lines: &[Line], findings: Option<&Findings>) -> Vec<Variation> {
    let named = |(rank, line): (usize, &Line)| Variation {
        score: line.score,
        moves: names(&line.moves),
        tally: findings.and_then(|findings| findings.tallies.get(rank).copied()),
    };
    lines.iter().enumerate().map(named).collect()
}

fn relay(
    names: Names<'_>,
    progress: Progress<'_>,
    budget: Budget<'_>,
    options: &Options,
    listener: Listener<'_>,
) {
    let (nodes, elapsed) = (budget.nodes(), budget.elapsed());
    match progress {
        Progress::Trace(path, trace) => listener(Event::Trace(&names(path), trace)),
        Progress::Proving(bounds) => listener(Event::Proving {
            nodes,
            elapsed,
            bounds,
        }),
        Progress::Lines(report, findings) => listener(Event::Info(&Info {
            depth: report.depth,
            selective_depth: report.selective_depth,
            nodes,
            elapsed,
            table_permille: report.table_permille,
            plies_per_move: 2,
            variations: variations(
                names,
                &report.lines[..options.multi_pv.min(report.lines.len())],
                findings,
            ),
            ownership: (findings.filter(|_| options.ownership))
                .map_or(&[], |findings| &findings.ownership),
        })),
    }
}

impl<G: Players + Abilities> Searcher for GameEngine<G, Seat<G>> {
    fn search(
        &mut self,
        limits: &Limits,
        options: &Options,
        signals: &Signals,
        listener: Listener<'_>,
    ) -> Result<Verdict> {
        let nodes = AtomicU64::new(0);
        let budget = Budget::new(signals, &nodes);
        let (state, game) = (&self.state, &self.state.game);
        let mut moves = state.moves_among(&limits.search_moves)?;
        if moves.is_empty() {
            return Ok(Verdict::default());
        }
        moves.retain(|&mv| Restriction::permit(&limits.restrictions, game.side_to_move(), 0, mv));
        ensure!(!moves.is_empty(), "allow and avoid leave no legal move");
        let mut random = self.searcher.next_random(options.seed);
        let names: Names<'_> = &|moves| state.names(moves);

        let weakened = options.skill < skill::FULL_STRENGTH && limits.solve.is_none();
        let is_auto = options.strategy == Strategy::Auto;
        let node_cost = if is_auto { G::NODE_COST } else { 1.0 };
        let skill_nodes =
            weakened.then(|| skill::node_limit(options.skill, moves.len(), node_cost));
        // A depth keeps the solver and the book out of `auto`.
        let depth = (limits.depth).or((weakened && is_auto).then_some(MAX_DEPTH));
        let time = limits.allowance(
            game.side_to_move(),
            options.move_overhead,
            game.moves_left(),
        );
        let budget = (budget.with_time(time, limits.ponder))
            .with_nodes(limits.nodes.unwrap_or(u64::MAX))
            .with_nodes(skill_nodes.unwrap_or(u64::MAX));
        // Thinking about an only move would waste the game clock.
        let forced = moves.len() == 1 && limits.has_clock() && !limits.ponder;
        let role = (limits.solve).map_or(Role::Play(options.strategy), Role::Solve);
        let uses_book = limits.solve.is_some() || (is_auto && depth.is_none());
        let fewest_lines = if weakened { skill::CANDIDATES } else { 1 };
        let job = Job {
            moves: &moves,
            restrictions: &limits.restrictions,
            lines: options.multi_pv.max(fewest_lines).min(moves.len()),
            depth: forced.then_some(1).or(depth.map(|depth| depth.max(1))),
            budget,
            threads: options.threads,
            seed: random.random(),
            selective: options.selective && !limits.full_width,
            trace: options.trace,
            book: options.book(game.books().filter(|_| uses_book)),
            listener: &|progress| relay(names, progress, budget, options, listener),
        };
        let player = self.searcher.player(game, role, options.hash_mib)?;
        let (lines, findings) = (player.search(game, &job), player.findings());

        let chosen = if weakened {
            let is_pass = |mv| game.move_name(mv) == PASS;
            let handicap = skill::Handicap::at(options.skill, G::SURE_FOOTED, G::SCORE_SCALE);
            let tallies = findings
                .as_ref()
                .map_or(&[][..], |findings| &findings.tallies);
            handicap.choose(&moves, (&lines, tallies), &is_pass, &mut random)
        } else {
            lines.first().map(|line| line.moves.clone())
        };
        Ok(Verdict {
            choice: names(&chosen.unwrap_or_else(|| vec![likeliest(game, &moves)])),
            variations: variations(names, &lines, findings.as_ref()),
            findings,
            nodes: budget.nodes(),
        })
    }

    fn new_game(&mut self) {
        self.state = GameState::new(self.start.clone());
        self.searcher.random = None;
        if let Some((.., player)) = &mut self.searcher.player {
            player.forget();
        }
    }

    fn evaluate(&mut self) -> (i32, Vec<Term>) {
        (self.state.game.evaluate(), self.state.game.terms())
    }

    fn score_scale(&self) -> f64 {
        G::SCORE_SCALE
    }

    fn learner(&mut self) -> Option<&mut dyn Learner> {
        self.start.learner()
    }

    fn graph_game(&mut self) -> Option<&mut dyn GraphGame> {
        self.state.game.graph_game()
    }

    fn set_evaluation(&mut self, evaluation: &Evaluation) -> Result<()> {
        let (start, game) = (&mut self.start, &mut self.state.game);
        if let (Some(start), Some(game)) = (start.learner(), game.learner()) {
            let model = start.load(evaluation)?;
            start.set_model(model.clone());
            game.set_model(model);
        } else if let (Some(start), Some(game)) = (start.graph_game(), game.graph_game()) {
            let judge = Judge::load(evaluation)?;
            start.set_judge(judge.clone());
            game.set_judge(judge);
        } else {
            return super::refuse_weights(evaluation);
        }
        // The tables hold values of the evaluation before.
        self.searcher.player = None;
        Ok(())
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
