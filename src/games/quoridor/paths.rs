//! Shortest paths by flood fill, a whole front at each step. Pawns do not block paths.

use arrayvec::ArrayVec;

use super::board::{MAX_SIDE, Squares, Walls};

const MAX_FRONTS: usize = (MAX_SIDE * MAX_SIDE) as usize;

/// All of a pawn's shortest paths.
#[derive(Clone, Copy, Debug)]
pub struct Route<W> {
    /// The squares that lie on one, the pawn's own included.
    pub squares: W,
    pub length: u32,
}

impl<W: Squares> Walls<W> {
    /// Flood-fills from `from` to `goal`, passing the squares reached so far to `visit` before each
    /// step. Returns the goal squares reached, or `None` if there is no path.
    #[inline(always)]
    fn flood(&self, from: u32, goal: W, mut visit: impl FnMut(W)) -> Option<W> {
        let mut reached = W::bit(from);
        while !(reached & goal).any() {
            visit(reached);
            let wider = reached | self.neighbours(reached);
            if wider == reached {
                return None;
            }
            reached = wider;
        }
        Some(reached & goal)
    }

    #[inline]
    pub fn distance(&self, from: u32, goal: W) -> Option<u32> {
        let mut steps = 0;
        self.flood(from, goal, |_| steps += 1)?;
        Some(steps)
    }

    /// Every square with a way to one of `squares`.
    pub fn region(&self, mut squares: W) -> W {
        loop {
            let wider = squares | self.neighbours(squares);
            if wider == squares {
                return squares;
            }
            squares = wider;
        }
    }

    /// Flood-fills to the goal and walks back. At each step `choose` picks which of the squares on
    /// a shortest path to continue from. A path must exist.
    #[inline(always)]
    fn trace(&self, from: u32, goal: W, mut choose: impl FnMut(W) -> W) -> Route<W> {
        let mut stages = ArrayVec::<W, MAX_FRONTS>::new();
        let met = self.flood(from, goal, |reached| stages.push(reached));
        debug_assert!(met.is_some(), "a pawn is sealed off");
        let mut front = choose(met.unwrap_or_default());
        let mut squares = front;
        for &reached in stages.iter().rev() {
            front = choose(self.neighbours(front) & reached);
            squares |= front;
        }
        Route {
            squares,
            length: stages.len() as u32,
        }
    }

    #[inline]
    pub fn route(&self, from: u32, goal: W) -> Route<W> {
        self.trace(from, goal, |front| front)
    }

    /// The squares of one shortest path.
    #[inline]
    pub fn one_path(&self, from: u32, goal: W) -> W {
        self.trace(from, goal, lowest_square).squares
    }

    /// The squares of `one_path` in order, without `from`.
    pub fn steps(&self, from: u32, goal: W) -> Vec<u32> {
        let mut steps = Vec::new();
        self.trace(from, goal, |front| {
            steps.push(front.lowest());
            lowest_square(front)
        });
        steps.pop();
        steps.reverse();
        steps
    }
}

#[inline(always)]
fn lowest_square<W: Squares>(squares: W) -> W {
    squares & !(squares - W::ONE)
}
