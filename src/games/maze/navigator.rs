//! The searcher of the game `maze`, for which a search is a shortest route.

use std::sync::atomic::AtomicU64;

use anyhow::Result;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::compass::Direction;
use super::explorer::{Explorer, NO_ROUTE, direction};
use super::route::{Effort, Interrupted, Route, Router};
use super::wanderer::wrong_turn;
use crate::engine::{
    Engine, Event, FULL_STRENGTH, GameEngine, GameState, Info, Listener, Options, Ratings,
    Searcher, Strategy, Variation, Verdict,
};
use crate::game::{Random, Rules, Side, Term, mix};
use crate::search::{Budget, Limits, Score, Signals};

/// A stop is ignored for this many cells (a few milliseconds), so that a piped `go` gets its route.
const CELLS_BEFORE_STOP: u64 = 250_000;

#[derive(Default)]
pub struct Navigator {
    router: Router,
    /// The searches of this game so far, so that each draws other random numbers.
    searches: u64,
}

fn names(steps: &[Direction]) -> Vec<String> {
    steps.iter().map(|step| step.name().to_owned()).collect()
}

impl Navigator {
    /// The shortest route that begins with each of `ways`, best first.
    fn routes_by(
        &mut self,
        explorer: &Explorer,
        ways: &[Direction],
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Route>, Interrupted> {
        let maze = &*explorer.maze;
        let mut routes = Vec::new();
        for &way in ways {
            let next = maze.step(explorer.here, way);
            // Every step can be taken back, so either all ways have a route or none has.
            let Some(mut route) = self.router.route_within(maze, next, &maze.goals, effort)? else {
                break;
            };
            route.start = maze.point(explorer.here);
            route.steps.insert(0, way);
            routes.push(route);
        }
        routes.sort_by(|a, b| a.length().total_cmp(&b.length()));
        Ok(routes)
    }

    fn prove(
        &mut self,
        explorer: &Explorer,
        ways: &[Direction],
        lines: usize,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Variation>, Interrupted> {
        let routes = if lines == 1 && ways.len() == explorer.legal_moves().len() {
            let maze = &*explorer.maze;
            Vec::from_iter(
                self.router
                    .route_within(maze, explorer.here, &maze.goals, effort)?,
            )
        } else {
            self.routes_by(explorer, ways, effort)?
        };
        let proven = |value, plies, steps: &[Direction]| Variation {
            score: Score::Proven { value, plies },
            moves: names(steps),
            tally: None,
        };
        if routes.is_empty() {
            return Ok(ways
                .iter()
                .map(|&way| proven(NO_ROUTE, None, &[way]))
                .collect());
        }
        let line =
            |route: &Route| proven(route.length(), Some(route.steps.len() as u32), &route.steps);
        Ok(routes.iter().take(lines).map(line).collect())
    }

    /// Ranks the explorer's `ways` by the chosen strategy, and returns the number of cells searched.
    fn rank_ways(
        &mut self,
        explorer: &Explorer,
        mut ways: Vec<Direction>,
        limits: &Limits,
        options: &Options,
        budget: Budget<'_>,
    ) -> (Vec<Variation>, u64) {
        self.searches += 1;
        let mut random = Random::seed_from_u64(mix(options.seed) ^ self.searches);
        let (strategy, level) = match limits.solve {
            Some(_) => (Strategy::Auto, FULL_STRENGTH),
            None => (options.strategy, options.level(Ratings::default())),
        };
        let give_up = |cells| {
            limits.nodes.is_some_and(|nodes| cells >= nodes)
                || (cells >= CELLS_BEFORE_STOP && budget.is_spent())
        };
        let mut effort = Effort::new(&give_up);
        let next = |way| explorer.maze.step(explorer.here, way);
        if strategy == Strategy::Random {
            ways.shuffle(&mut random);
        } else if strategy != Strategy::Greedy
            && let Ok(lines) = self.prove(explorer, &ways, options.multi_pv, &mut effort)
        {
            let shortest = match lines[0].score {
                Score::Proven {
                    plies: Some(steps), ..
                } => Direction::named(&lines[0].moves[0]).zip(Some(steps as usize)),
                _ => None,
            };
            let levels_down = FULL_STRENGTH - level;
            let stray = |shortest| wrong_turn(explorer, &ways, shortest, levels_down, &mut random);
            match shortest.and_then(stray) {
                Some(way) => ways = vec![way],
                None => return (lines, effort.cells),
            }
        } else {
            // Least visited first, so that the walk leaves every dead end; then nearest to the goal.
            ways.sort_by_cached_key(|&way| {
                let visits = explorer.trail.iter().filter(|&&cell| cell == next(way));
                (visits.count(), -explorer.estimate(next(way)))
            });
        }
        let guess = |&way: &Direction| Variation {
            score: Score::Estimate(explorer.estimate(next(way))),
            moves: names(&[way]),
            tally: None,
        };
        (ways.iter().map(guess).collect(), effort.cells)
    }
}

impl Searcher for GameEngine<Explorer, Navigator> {
    fn search(
        &mut self,
        limits: &Limits,
        options: &Options,
        signals: &Signals,
        listener: Listener<'_>,
    ) -> Result<Verdict> {
        let explorer = &self.state.game;
        let moves = self.state.moves_among(&limits.search_moves)?;
        if moves.is_empty() {
            return Ok(Verdict::default());
        }
        let ways = moves.into_iter().map(direction).collect();
        let unused_count = AtomicU64::new(0);
        let moves_left = explorer.estimate(explorer.here).unsigned_abs();
        let time = limits.allowance(Side::First, options.move_overhead, moves_left);
        let budget = Budget::new(signals, &unused_count).with_time(time, limits.ponder);
        let (mut variations, nodes) = self
            .searcher
            .rank_ways(explorer, ways, limits, options, budget);
        variations.truncate(options.multi_pv.max(1));
        let best = &variations[0];
        let has_no_route = matches!(best.score, Score::Proven { plies: None, .. });
        let choice = Vec::from_iter(
            best.moves
                .iter()
                .take(if has_no_route { 0 } else { 2 })
                .cloned(),
        );
        let depth = best.moves.len() as u32;
        let info = Info {
            depth,
            selective_depth: depth,
            nodes,
            elapsed: budget.elapsed(),
            table_permille: 0,
            plies_per_move: 1,
            variations,
            root_visits: None,
            root: None,
            ownership: &[],
        };
        listener(Event::Info(&info));
        Ok(Verdict {
            choice,
            variations: info.variations,
            nodes,
            ..Verdict::default()
        })
    }

    fn new_game(&mut self) {
        (self.state, self.searcher.searches) = (GameState::new(self.start.clone()), 0);
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.with_searcher(Navigator::default()))
    }

    fn evaluate(&mut self) -> (i32, Vec<Term>) {
        let value = self.state.game.estimate(self.state.game.here);
        let term = Term {
            name: "distance",
            value,
            detail: "steps to the goal if there were no walls".to_owned(),
        };
        (value, vec![term])
    }

    /// An explorer has no winning chances, so the scale is just the length of a long route, in steps.
    fn score_scale(&self) -> f64 {
        20.0
    }
}
