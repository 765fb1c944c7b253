//! The players behind `auto` and `classic`.

use anyhow::Result;

use super::dead_ends::dead_ends;
use super::eval::BACKWARD;
use super::field::FAR;
use super::rules::{Action, Race};
use super::solver::ExactSolver;
use crate::engine::{Players, Purpose};
use crate::game::{Heuristics, Move, Rules};
use crate::search::{AlphaBeta, Job, Line, Player, Score, Solver};

/// The gamble's own search gets this share of the budget, and at most this many nodes.
const GAMBLE_SHARE: f64 = 0.25;
const GAMBLE_NODES: u64 = 20_000;

impl Players for Race {
    /// A short search already plays most races perfectly, so only slips can tell the levels apart.
    const NO_SLIPS_FROM: u32 = 24;

    const PLAYS_FOR_MISTAKES: bool = true;

    fn purposes(&self, moves: &[Move]) -> Vec<Purpose> {
        let mut race = self.clone();
        race.update_detours();
        let detours = race.detours(self.side.other());
        let is_dead_end = dead_ends(self, self.robots[self.side.other().index()]);
        let is_at_route = |cell| {
            let mut neighbours = self.maze.neighbours(cell);
            neighbours.any(|(_, next)| detours.iter().any(|detour| detour.cell == next))
        };
        let purpose = |&mv: &Move| match Action::of(mv) {
            Action::Step(way)
                if self.field()[self.maze.step(self.mover(), way)] < self.distance(self.side) =>
            {
                Purpose::Advance
            }
            Action::Step(_) | Action::Pass => Purpose::Dither,
            Action::Block(cell) => match detours.iter().find(|detour| detour.cell == cell) {
                Some(detour) if detour.extra > Some(0) => Purpose::Delay,
                Some(_) => Purpose::Obstruct,
                None if is_dead_end[cell] => Purpose::Waste,
                None if is_at_route(cell) => Purpose::Obstruct,
                None => Purpose::Prepare,
            },
        };
        moves.iter().map(purpose).collect()
    }

    fn classic(&self, _bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(Box::new(Runner))
    }

    fn solver(&self, bytes: usize) -> Result<Option<Box<dyn Solver<Self>>>> {
        Ok(Some(Box::new(ExactSolver::new(bytes)?)))
    }

    fn strongest(&self, bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(Box::new(Gambler(AlphaBeta::new(bytes)?)))
    }
}

/// Alpha-beta, which in a lost position would only lose slowly. If the loss is proven and the rival
/// has never blocked, it prefers a move that wins should the rival go on that way.
struct Gambler(AlphaBeta);

impl Gambler {
    fn gamble(&mut self, race: &Race, job: &Job<'_>) -> Option<Move> {
        if job.lines > 1 || race.allowance == 0 || !race.rival_has_only_run() {
            return None;
        }
        let mut disarmed = race.clone();
        disarmed.stock[race.side.other().index()] = 0;
        // No proof is needed here, so the many blocks that do the rival no harm can be left out.
        let mut moves = Vec::new();
        disarmed.hinted_moves(1, |mv, hint| {
            if hint >= BACKWARD && job.moves.contains(&mv) {
                moves.push(mv);
            }
        });
        if moves.is_empty() {
            return None;
        }
        let silent = Job {
            moves: &moves,
            budget: job.budget.portion(GAMBLE_SHARE).with_nodes(GAMBLE_NODES),
            listener: &|_| {},
            ..*job
        };
        let lines = self.0.search(&disarmed, &silent);
        lines
            .first()
            .filter(|line| line.score.rank() > 0)
            .map(|line| line.moves[0])
    }
}

impl Player<Race> for Gambler {
    fn search(&mut self, race: &Race, job: &Job<'_>) -> Vec<Line> {
        let gamble = self.gamble(race, job);
        let lines = self.0.search(race, job);
        let is_lost = |best: &&Line| best.score.is_decisive() && best.score.rank() < 0;
        match (gamble, lines.first().filter(is_lost)) {
            (Some(mv), Some(best)) if best.moves[0] != mv => {
                let score = Score::Decided(best.score.rank());
                job.conclude(
                    best.moves.len() as u32,
                    vec![Line {
                        score,
                        moves: vec![mv],
                    }],
                )
            }
            _ => lines,
        }
    }

    fn forget(&mut self) {
        Player::<Race>::forget(&mut self.0);
    }
}

/// Takes the step that ends nearest the goal. It blocks only when the rules leave it nothing else.
struct Runner;

impl Player<Race> for Runner {
    fn search(&mut self, race: &Race, job: &Job<'_>) -> Vec<Line> {
        let mut moves = job.moves.to_vec();
        moves.sort_by_cached_key(|&mv| match Action::of(mv) {
            Action::Step(way) => race.field()[race.maze.step(race.mover(), way)].into(),
            Action::Block(_) | Action::Pass => i32::from(FAR),
        });
        let mut race = race.clone();
        let line = |mv: Move| {
            let undo = race.make(mv);
            let score = Score::Estimate(-race.evaluate());
            race.undo(mv, undo);
            Line {
                score,
                moves: vec![mv],
            }
        };
        job.conclude(1, moves.into_iter().take(job.lines).map(line).collect())
    }
}
