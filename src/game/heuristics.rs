//! What a game tells the shared search, beyond its rules. Only the evaluation is required.

use super::{Move, Outcome, Playout, Random, Rules, Stop};

/// One named part of the static evaluation, for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub name: &'static str,
    pub value: i32,
    /// What was counted, in words; may be empty.
    pub detail: String,
}

/// A result that is certain without a search, for the side to move, with the plies until the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Known {
    Win(u32),
    Loss(u32),
}

/// A move that the search is about to try.
#[derive(Clone, Copy, Debug)]
pub struct Visit {
    pub hint: i32,
    /// The plies left to search, this move included.
    pub depth: i32,
    /// How many moves came before this one; at least 1.
    pub rank: usize,
    pub on_principal_variation: bool,
}

/// Late-move reduction (LMR) and pruning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LateMove {
    /// Search this many plies less, and again in full if the move then looks best.
    Reduce(i32),
    /// Leave the move out, unless all the others lose.
    Prune,
}

/// ProbCut (Buro, 1995): a search to `depth` that passes the window by `margin` stands in for the deep one.
#[derive(Clone, Copy, Debug)]
pub struct ProbCut {
    pub depth: i32,
    pub margin: i32,
}

/// The methods that take `&mut self` may fill caches or try moves, but leave the position as it was.
pub trait Heuristics: Rules {
    /// The evaluation that means about 73% winning chances: one unit of the logistic curve.
    const SCORE_SCALE: f64;

    /// Opts into `promising_moves`, `late_move`, the margins and `probcut`.
    const SELECTIVE: bool = false;

    /// Whether `late_move` also reduces the moves at the root, where none is ever skipped.
    const REDUCES_AT_ROOT: bool = false;

    /// Whether `evaluate` takes much longer than a look at the table, which then keeps its values.
    /// They must depend on nothing but the key.
    const COSTLY_EVALUATION: bool = false;

    /// Whether `known_result` saves the search more than it costs. If not, it judges only the root's
    /// moves, so that a won game is brought to its end.
    const KNOWN_RESULTS_PAY: bool = true;

    /// Half the width of the first aspiration window.
    const ASPIRATION: i32 = 50;

    /// The value of an unfinished position for the side to move, well within ±20,000.
    fn evaluate(&mut self) -> i32;

    /// The parts that add up to `evaluate`.
    fn terms(&mut self) -> Vec<Term>;

    /// Visits every legal move with a hint: higher is tried earlier. The search adds up to ±1,000
    /// for a move's history and 2,000 for a killer. Moves that `is_playable` refuses may be included.
    fn hinted_moves(&mut self, _depth: i32, mut visit: impl FnMut(Move, i32)) {
        self.for_each_move(|mv| visit(mv, 0));
    }

    /// Like `hinted_moves`, but may leave out moves that are not worth a search to `depth`, and must
    /// then say so. They are tried only if all the others lose.
    fn promising_moves(&mut self, depth: i32, visit: impl FnMut(Move, i32)) -> bool {
        self.hinted_moves(depth, visit);
        false
    }

    /// Whether `mv` is known to be legal, in a game where that costs much less than to list all moves.
    /// The table's move is then tried before they are listed.
    fn admits(&mut self, _mv: Move) -> bool {
        false
    }

    /// The part of a hinted move's legality that is too costly to check before it is needed.
    fn is_playable(&mut self, _mv: Move) -> bool {
        true
    }

    fn known_result(&mut self) -> Option<Known> {
        None
    }

    fn late_move(&self, _mv: Move, _visit: Visit) -> LateMove {
        LateMove::Reduce(0)
    }

    /// Reverse futility pruning: how far above the window the evaluation must be to make a search
    /// to `depth` needless.
    fn futility_margin(&self, _depth: i32) -> Option<i32> {
        None
    }

    /// Razoring: how far below the window the evaluation must be for the same.
    fn razor_margin(&self, _depth: i32) -> Option<i32> {
        None
    }

    fn probcut(&self, _depth: i32) -> Option<ProbCut> {
        None
    }

    /// What a point of `margin` counts in the evaluation, if that predicts the margin. A selective
    /// search then counts a distant end of the game on the same scale.
    fn point(&self) -> Option<i32> {
        None
    }

    /// About how many more moves the side to move must budget its clock for.
    fn moves_left(&self) -> u32 {
        20
    }

    /// What the `greedy` strategy maximises, for the side that has just moved.
    fn greed(&mut self) -> i32 {
        -self.evaluate()
    }

    /// The result of one quick random game from an unfinished position. One that can take long
    /// heeds `stop`.
    fn playout(
        &mut self,
        random: &mut Random,
        room: &mut Playout<Self>,
        stop: Stop<'_>,
    ) -> Outcome {
        room.play_uniformly(self, random, stop)
    }
}
