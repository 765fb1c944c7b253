//! THEXI, the hexagonal game's original opponent. It tallies positions, and does not minimax.

use std::cmp::Reverse;

use super::board::Board;
use super::discs::Discs;
use super::geometry::Geometry;
use super::kernel::Kernel;
use super::rules::{PASS, Reversi};
use crate::game::Move;
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;
use crate::search::{Job, Line, Meter, Player, Score};

const PLIES: u32 = 2;
const SHUT_OUT: i64 = 2;
const EDGE: i64 = 60;
const EDGE_BESIDE_CORNER: i64 = -60;
const INNER_BESIDE_CORNER: i64 = -120;
/// A player who is ahead prefers a pass to any move below this.
const PASS_BELOW: i64 = -10;
/// Clamps a deep tally so that it cannot be mistaken for a proven result.
const LARGEST_SCORE: i64 = 19_000;

pub struct Thexi;

struct Tally<'a, K: Kernel> {
    board: &'a Board<K>,
    meter: Meter<'a>,
    /// The player's disc difference before the move.
    lead_before: i32,
    /// Whether any line was cut short, so that more plies would see more.
    reached_horizon: bool,
}

impl<K: Kernel> Tally<'_, K> {
    /// The points of this position and of all those up to `plies` on.
    fn points(&mut self, discs: Discs<K::Word>, our_turn: bool, plies: u32) -> Option<i64> {
        self.meter.tick()?;
        let board = self.board;
        let ours = if our_turn { discs } else { discs.swapped() };
        let placements = |discs| accelerated!(board.kernel.isa(), move || board.placements(discs));
        let mut points = i64::from((ours.lead() - self.lead_before).signum());
        if ours.lead() > 0 && !placements(ours.swapped()).any() {
            points += SHUT_OUT;
        }
        if plies == 0 {
            self.reached_horizon = true;
            return Some(points);
        }
        let cells = placements(discs);
        for cell in cells.indices() {
            let next = accelerated!(board.kernel.isa(), move || board.place(discs, cell));
            points += self.points(next, !our_turn, plies - 1)?;
        }
        if !cells.any() && placements(discs.swapped()).any() {
            points += self.points(discs.swapped(), !our_turn, plies - 1)?;
        }
        Some(points)
    }

    fn of_move(&mut self, discs: Discs<K::Word>, mv: Move, plies: u32) -> Option<i64> {
        let board = self.board;
        let cell = mv.0.into();
        let next = accelerated!(board.kernel.isa(), move || board.place(discs, cell));
        Some(cell_points(&board.geometry, cell) + self.points(next, false, plies)?)
    }
}

fn cell_points<W: Word>(geometry: &Geometry<W>, cell: u32) -> i64 {
    match (geometry.edges.has(cell), geometry.beside_corners.has(cell)) {
        (true, false) => EDGE,
        (true, true) => EDGE_BESIDE_CORNER,
        (false, true) => INNER_BESIDE_CORNER,
        (false, false) => 0,
    }
}

/// Corners first, then by points. A pass comes after the moves that are good enough to play.
fn ranked<K: Kernel>(game: &Reversi<K>, mut tallies: Vec<(Move, i64)>, job: &Job<'_>) -> Vec<Line> {
    let is_corner = |mv: Move| game.board.geometry.corners.has(mv.0.into());
    tallies.sort_by_cached_key(|&(mv, points)| Reverse((is_corner(mv), points)));
    if job.moves.contains(&PASS) {
        let ahead = game.state.discs.lead() > 0;
        let better = |&(mv, points): &(Move, i64)| !ahead || is_corner(mv) || points >= PASS_BELOW;
        tallies.insert(tallies.partition_point(better), (PASS, PASS_BELOW));
    }
    let line = |(mv, points): (Move, i64)| Line {
        score: Score::Estimate(points.clamp(-LARGEST_SCORE, LARGEST_SCORE) as i32),
        moves: vec![mv],
    };
    tallies.into_iter().map(line).collect()
}

impl<K: Kernel> Player<Reversi<K>> for Thexi {
    /// Deepens ply by ply, to have an answer when it is stopped. Ties are broken at random.
    fn search(&mut self, game: &Reversi<K>, job: &Job<'_>) -> Vec<Line> {
        let mut moves = job.shuffled_moves();
        moves.retain(|&mv| mv != PASS);

        let mut tally = Tally {
            board: &game.board,
            meter: job.budget.meter(256),
            lead_before: game.state.discs.lead(),
            reached_horizon: false,
        };
        let mut depth = 1;
        let mut lines = Vec::new();
        for plies in 0..=job.depth.unwrap_or(PLIES) {
            let tallies: Option<Vec<(Move, i64)>> = moves
                .iter()
                .map(|&mv| Some((mv, tally.of_move(game.state.discs, mv, plies)?)))
                .collect();
            let Some(tallies) = tallies else { break };
            (depth, lines) = (plies.max(1), ranked(game, tallies, job));
            if !std::mem::take(&mut tally.reached_horizon) {
                break;
            }
        }
        tally.meter.share();
        job.conclude(depth, lines)
    }
}
