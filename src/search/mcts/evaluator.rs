//! The values of positions, and what the tree search asks of whatever computes them.

use crate::game::{Move, Rules};
use crate::search::{Budget, Job};

/// What a position is worth to one side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// Of winning, with a draw counting half.
    pub chances: f32,
    /// In points, where the evaluator knows it.
    pub lead: f32,
    /// The mean square of the final lead. Unlike its deviation, it can be averaged.
    pub square: f32,
}

impl Value {
    pub fn new(chances: f32, lead: f32, deviation: f32) -> Self {
        Self {
            chances,
            lead,
            square: lead * lead + deviation * deviation,
        }
    }

    /// The standard deviation of the final lead.
    pub fn deviation(self) -> f32 {
        (self.square - self.lead * self.lead).max(0.0).sqrt()
    }

    pub(super) fn of_sign(sign: i32, lead: f32) -> Self {
        Self::new((sign + 1) as f32 / 2.0, lead, 0.0)
    }

    pub(super) fn of_finished<G: Rules>(game: &G) -> Option<Self> {
        let sign = game.outcome()?.sign_for(game.side_to_move());
        Some(Self::of_sign(sign, game.margin().unwrap_or(0.0) as f32))
    }

    /// The same for the other side.
    #[inline(always)]
    pub(super) fn reversed(self) -> Self {
        Self {
            chances: 1.0 - self.chances,
            lead: -self.lead,
            ..self
        }
    }
}

/// A position at the end of a simulation, and what the evaluator makes of it.
pub struct Leaf<G> {
    pub game: G,
    /// Whether the leaf is about to get children.
    pub wants_priors: bool,
    pub priors: Vec<(Move, f32)>,
    pub value: Value,
}

/// Gives a position's value for the side to move, and a prior for each move.
pub trait Evaluator<G>: Send + Sync {
    /// What each thread needs of its own.
    type Scratch;

    /// The visits that a leaf takes before it gets children.
    const VISITS_AS_LEAF: u32;

    /// Whether values have a lead.
    const KNOWS_LEAD: bool = false;

    fn scratch(&self, seed: u64) -> Self::Scratch;

    /// What one unit of `go depth` means.
    fn visits_for_depth(&self, job: &Job<'_>) -> u64;

    /// The visits of about a fifth of a second.
    fn longest_round(&self, game: &G) -> u64;

    /// The value of an unfinished game, which is left as it was. Adds to `priors` the legal moves
    /// that are worth a search, at least one.
    fn evaluate(
        &self,
        game: &mut G,
        scratch: &mut Self::Scratch,
        priors: Option<&mut Vec<(Move, f32)>>,
        budget: Budget<'_>,
    ) -> Value;

    /// How many leaves a thread gathers for `evaluate_batch`.
    fn batch_size(&self) -> usize {
        1
    }

    /// Does the work of `evaluate` for each leaf. There may be fewer than `batch_size`, or none.
    /// A slow evaluator gives up, and gives `None`, once the budget `is_interrupted`.
    #[inline(always)]
    fn evaluate_batch(
        &self,
        leaves: &mut [Leaf<G>],
        scratch: &mut Self::Scratch,
        budget: Budget<'_>,
    ) -> Option<()> {
        self.evaluate_each(leaves, scratch, budget)
    }

    /// `evaluate_batch`, one leaf after another.
    #[inline(always)]
    fn evaluate_each(
        &self,
        leaves: &mut [Leaf<G>],
        scratch: &mut Self::Scratch,
        budget: Budget<'_>,
    ) -> Option<()> {
        for leaf in leaves {
            let priors = leaf.wants_priors.then_some(&mut leaf.priors);
            leaf.value = self.evaluate(&mut leaf.game, scratch, priors, budget);
        }
        Some(())
    }

    /// Starts a search: the value of its root, and a prior for each of the job's moves.
    fn evaluate_root(&self, game: &G, job: &Job<'_>) -> (Value, Vec<(Move, f32)>);

    /// Where points have owners: each one's mean over this search, the first side being 1.
    fn ownership(&self) -> Vec<f32> {
        Vec::new()
    }

    /// The moves that led from an earlier root to this one, if its tree still holds.
    fn moves_between(&self, _earlier: &G, _game: &G) -> Option<Vec<Move>> {
        None
    }

    /// Forgets all that was learned, cheaply.
    fn forget(&mut self) {}
}
