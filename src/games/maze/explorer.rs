//! The game `maze`: a lone explorer, for whom a search is a shortest route.

use std::sync::atomic::AtomicU64;

use anyhow::{Context, Result, anyhow, ensure};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::compass::{Direction, Point, length_of};
use super::draw::Canvas;
use super::grid::{Cell, Maze};
use super::route::{Effort, Interrupted, Route, Router};
use super::scene;
use crate::engine::{Engine, Event, Info, Listener, Options, Strategy, Variation, Verdict};
use crate::game::{Ink, Outcome, Random, Side, Term, mix, without_move_number};
use crate::io::input::{items, quoted};
use crate::scene::{Scene, Viewpoint};
use crate::search::{Budget, Limits, Score, Signals};

const NO_ROUTE: f64 = -1.0;

/// A few milliseconds of work that a stop does not cut short, so that a piped `go` gets its route.
const UNHURRIED_CELLS: u64 = 250_000;

pub struct Explorer {
    maze: Maze,
    home: Cell,
    here: Cell,
    /// Each step taken, with the cell that it left.
    trail: Vec<(Cell, Direction)>,
    router: Router,
    /// The searches of this game so far, so that each draws other random numbers.
    searches: u64,
}

impl Explorer {
    pub fn boxed(maze: Maze) -> Result<Box<dyn Engine>> {
        let home = maze.checked_start()?;
        Ok(Box::new(Self {
            maze,
            home,
            here: home,
            trail: Vec::new(),
            router: Router::default(),
            searches: 0,
        }))
    }

    fn ways(&self, cell: Cell) -> Vec<Direction> {
        let exits = self.maze.exits(cell).iter();
        exits.filter(|_| !self.maze.goals.contains(&cell)).collect()
    }

    fn parse(&self, cell: Cell, name: &str) -> Result<Direction> {
        let (ways, shown) = (self.ways(cell), || quoted(name));
        ensure!(
            !ways.is_empty(),
            "cannot play {}: the game is over",
            shown()
        );
        let reason = match Direction::named(name) {
            Some(way) if ways.contains(&way) => return Ok(way),
            Some(way) if way.is_diagonal() && !self.maze.has_diagonals() => {
                "it needs diagonals=true"
            }
            Some(_) => "a wall or the edge is in the way",
            None => "it is not a direction",
        };
        let legal = names(&ways).join(" ");
        Err(anyhow!(
            "cannot play {}: {reason}; legal moves: {legal}",
            shown()
        ))
    }

    /// Minus the length of the way to the nearest goal if there were no walls.
    fn estimate(&self, cell: Cell) -> i32 {
        let (point, diagonals) = (self.maze.point(cell), self.maze.has_diagonals());
        let length = |&goal: &Cell| length_of(point.steps_to(self.maze.point(goal), diagonals));
        -self
            .maze
            .goals
            .iter()
            .map(length)
            .fold(19_999.0, f64::min)
            .round() as i32
    }

    fn guess(&self, way: Direction) -> Variation {
        Variation {
            score: Score::Estimate(self.estimate(self.maze.step(self.here, way))),
            moves: names(&[way]),
        }
    }

    /// Least visited first, so that the walk leaves every dead end; then nearest to the goal.
    fn greedy_order(&self, ways: &mut [Direction]) {
        ways.sort_by_cached_key(|&way| {
            let next = self.maze.step(self.here, way);
            let visits = self.trail.iter().filter(|&&(cell, _)| cell == next).count();
            (visits, -self.estimate(next))
        });
    }

    /// The shortest route that begins with each of `ways`, best first.
    fn routes_by(
        &mut self,
        ways: &[Direction],
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Route>, Interrupted> {
        let (maze, mut routes) = (&self.maze, Vec::new());
        for &way in ways {
            let next = maze.step(self.here, way);
            // Every step can be taken back, so either all ways have a route or none has.
            let Some(mut route) = self.router.route_within(maze, next, &maze.goals, effort)? else {
                break;
            };
            route.start = maze.point(self.here);
            route.steps.insert(0, way);
            routes.push(route);
        }
        routes.sort_by(|a, b| a.length().total_cmp(&b.length()));
        Ok(routes)
    }

    fn prove(
        &mut self,
        ways: &[Direction],
        lines: usize,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<Variation>, Interrupted> {
        let routes = if lines == 1 && ways.len() == self.ways(self.here).len() {
            let maze = &self.maze;
            Vec::from_iter(
                self.router
                    .route_within(maze, self.here, &maze.goals, effort)?,
            )
        } else {
            self.routes_by(ways, effort)?
        };
        let proven = |value, plies, steps: &[Direction]| Variation {
            score: Score::Proven { value, plies },
            moves: names(steps),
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

    /// The explorer's `ways`, best first by the strategy, with the cells that this took.
    fn judge(
        &mut self,
        mut ways: Vec<Direction>,
        limits: &Limits,
        options: &Options,
        budget: Budget<'_>,
    ) -> (Vec<Variation>, u64) {
        self.searches += 1;
        let mut random = Random::seed_from_u64(mix(options.seed) ^ self.searches);
        let strays =
            random.random_range(0..40) < Options::default().skill.saturating_sub(options.skill);
        let strategy = match limits.solve {
            Some(_) => Strategy::Auto,
            None if strays => Strategy::Random,
            None => options.strategy,
        };
        let give_up = |cells| {
            limits.nodes.is_some_and(|nodes| cells >= nodes)
                || (cells >= UNHURRIED_CELLS && budget.is_spent())
        };
        let mut effort = Effort::new(&give_up);
        if strategy == Strategy::Random {
            ways.shuffle(&mut random);
        } else if strategy != Strategy::Greedy
            && let Ok(lines) = self.prove(&ways, options.multi_pv, &mut effort)
        {
            return (lines, effort.cells);
        } else {
            self.greedy_order(&mut ways);
        }
        (
            ways.iter().map(|&way| self.guess(way)).collect(),
            effort.cells,
        )
    }

    fn count_walks(&self, cell: Cell, depth: u32, signals: &Signals) -> Option<u64> {
        let (mut walks, mut open) = (0, vec![(cell, depth)]);
        while let Some((cell, depth)) = open.pop() {
            if depth == 0 {
                walks += 1;
            } else if signals.is_stopped() {
                return None;
            } else if !self.maze.goals.contains(&cell) {
                open.extend(
                    self.maze
                        .neighbours(cell)
                        .map(|(_, next)| (next, depth - 1)),
                );
            }
        }
        Some(walks)
    }
}

fn names(steps: &[Direction]) -> Vec<String> {
    steps.iter().map(|step| step.name().to_owned()).collect()
}

impl Engine for Explorer {
    fn set_position(&mut self, fen: Option<&str>, moves: &str) -> Result<()> {
        let mut here = match fen {
            Some(fen) => fen
                .parse()
                .and_then(|point: Point| self.maze.open_cell(point))
                .with_context(|| format!("bad fen {}", quoted(fen)))?,
            None => self.home,
        };
        let mut trail = Vec::new();
        for name in items(moves).filter_map(without_move_number) {
            let way = self
                .parse(here, name)
                .with_context(|| format!("move {}", trail.len() + 1))?;
            trail.push((here, way));
            here = self.maze.step(here, way);
        }
        (self.here, self.trail) = (here, trail);
        Ok(())
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        text.starts_with(['r', 'R'])
    }

    fn split_expected<'a>(&self, _line: &'a str) -> Option<(&'a str, f64)> {
        None
    }

    #[cfg(feature = "gui")]
    fn split_moves<'a>(&self, word: &'a str) -> Vec<&'a str> {
        Vec::from_iter(without_move_number(word))
    }

    fn play(&mut self, name: &str) -> Result<String> {
        let way = self.parse(self.here, name)?;
        self.trail.push((self.here, way));
        self.here = self.maze.step(self.here, way);
        Ok(way.name().to_owned())
    }

    fn undo(&mut self) -> Result<()> {
        (self.here, _) = self.trail.pop().context("there is no move to undo")?;
        Ok(())
    }

    fn history(&self) -> Vec<String> {
        self.trail
            .iter()
            .map(|(_, way)| way.name().to_owned())
            .collect()
    }

    fn legal_moves(&self) -> Vec<String> {
        names(&self.ways(self.here))
    }

    fn side_to_move(&self) -> Side {
        Side::First
    }

    /// An explorer who cannot move at all has drawn.
    fn outcome(&self) -> Option<Outcome> {
        if self.maze.goals.contains(&self.here) {
            return Some(Outcome::Win(Side::First));
        }
        self.ways(self.here).is_empty().then_some(Outcome::Draw)
    }

    fn final_score(&self) -> Option<f64> {
        self.outcome().map(|outcome| {
            if outcome == Outcome::Draw {
                NO_ROUTE
            } else {
                0.0
            }
        })
    }

    fn fen(&self) -> String {
        self.maze.point(self.here).to_string()
    }

    fn key(&self) -> u64 {
        mix(self.here as u64)
    }

    fn diagram(&self) -> String {
        let mut canvas = Canvas::with_ends(&self.maze);
        canvas.put(self.maze.point(self.here), b'@');
        let status = format!("the explorer (@) is at {}", self.fen());
        let rows = canvas.rows().map(str::trim_end);
        Vec::from_iter(rows.chain([status.as_str()])).join("\n")
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        Canvas::ink(&self.maze, line, letter)
    }

    fn side_names(&self) -> [&'static str; 2] {
        ["Explorer", "Nobody"]
    }

    fn own_scene(&self, viewpoint: &Viewpoint) -> Result<Scene> {
        let walk = self.trail.iter().map(|&(cell, _)| cell).chain([self.here]);
        scene::explorer::scene(&self.maze, &Vec::from_iter(walk), self.outcome(), viewpoint)
    }

    /// An explorer has no chances to weigh, so this is just a long way, in steps.
    fn score_scale(&self) -> f64 {
        20.0
    }

    fn evaluate(&mut self) -> (i32, Vec<Term>) {
        let value = self.estimate(self.here);
        let term = Term {
            name: "distance",
            value,
            detail: "steps to the goal if there were no walls".to_owned(),
        };
        (value, vec![term])
    }

    fn command(&self, name: &str, argument: &str) -> Option<Result<String>> {
        (name == "generate").then(|| scene::generate(argument, false))
    }

    fn perft(
        &mut self,
        depth: u32,
        signals: &Signals,
        report: &mut dyn FnMut(&str, u64),
    ) -> Option<u64> {
        let Some(depth) = depth.checked_sub(1) else {
            return Some(1);
        };
        let share = |way: Direction| {
            let walks = self.count_walks(self.maze.step(self.here, way), depth, signals)?;
            report(way.name(), walks);
            Some(walks)
        };
        self.ways(self.here).into_iter().map(share).sum()
    }

    fn search(
        &mut self,
        limits: &Limits,
        options: &Options,
        signals: &Signals,
        listener: Listener<'_>,
    ) -> Result<Verdict> {
        let mut ways = self.ways(self.here);
        if ways.is_empty() {
            return Ok(Verdict::default());
        }
        if !limits.search_moves.is_empty() {
            let wanted = limits
                .search_moves
                .iter()
                .map(|name| self.parse(self.here, name));
            let wanted: Vec<Direction> = wanted.collect::<Result<_>>().context("searchmoves")?;
            ways.retain(|way| wanted.contains(way));
        }
        let (unused_count, moves_left) =
            (AtomicU64::new(0), self.estimate(self.here).unsigned_abs());
        let time = limits.allowance(Side::First, options.move_overhead, moves_left);
        let budget = Budget::new(signals, &unused_count).with_time(time, limits.ponder);
        let (mut variations, nodes) = self.judge(ways, limits, options, budget);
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
        };
        listener(Event::Info(&info));
        Ok(Verdict {
            choice,
            variations: info.variations,
            nodes,
        })
    }

    fn new_game(&mut self) {
        (self.here, self.searches) = (self.home, 0);
        self.trail.clear();
    }
}
