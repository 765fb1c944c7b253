//! The last few empty cells, where a table costs more than it saves.

use arrayvec::ArrayVec;

use super::worker::{NO_PLACEMENT, Node, STORED_EMPTIES, Worker, with_pass};
use crate::games::reversi::board::accelerated;
use crate::games::reversi::discs::Discs;
use crate::games::reversi::kernel::Kernel;
use crate::platform::bits::Word;

/// With fewer empty cells a search costs less than counting stable discs.
const STABILITY_EMPTIES: u32 = 5;

impl<K: Kernel> Worker<'_, K> {
    /// The best of `cells`, in a position with fewer than `STORED_EMPTIES` empty cells.
    #[inline(always)]
    pub fn fewest_replies_first(
        &mut self,
        node: Node<K::Word>,
        cells: K::Word,
        alpha: i32,
    ) -> Option<i32> {
        self.meter.tick()?;
        if let Some(bound) = self.stability_bound(node.discs, alpha) {
            return Some(bound);
        }
        // Each merit carries its child's index in the low bits, so that one maximum picks a child.
        const SLOTS: usize = STORED_EMPTIES.next_power_of_two() as usize;
        let mut children = ArrayVec::<_, SLOTS>::new();
        let mut merits = [i32::MIN; SLOTS];
        for cell in cells.indices() {
            let child = self.child(node, cell);
            merits[children.len()] =
                self.quick_merit(&child) * SLOTS as i32 + children.len() as i32;
            children.push(child);
        }
        let mut best = NO_PLACEMENT;
        for _ in 0..children.len() {
            let index = merits.into_iter().fold(i32::MIN, i32::max) as usize % SLOTS;
            merits[index] = i32::MIN;
            best = best.max(self.value_of(&children[index], alpha)?);
            if best > alpha {
                break;
            }
        }
        Some(best)
    }

    /// As `value`, for a search too small to be worth interrupting.
    #[inline(always)]
    pub fn shallow_value(&mut self, node: Node<K::Word>, cells: K::Word, alpha: i32) -> i32 {
        let board = self.board;
        let best = self.shallow_placement(node, cells, alpha);
        let value = with_pass(
            board,
            node.discs,
            alpha,
            best,
            #[inline(always)]
            || {
                let discs = node.discs.swapped();
                let cells = board.placements(discs);
                Some(self.shallow_placement(Node { discs, ..node }, cells, -alpha - 1))
            },
        );
        value.unwrap_or(best)
    }

    #[inline(always)]
    fn shallow_placement(&mut self, node: Node<K::Word>, cells: K::Word, alpha: i32) -> i32 {
        let board = self.board;
        if node.empties == 3 {
            let (discs, odd) = (node.discs, node.odd);
            accelerated!(board, self.last_three(discs, odd, cells, alpha))
        } else {
            accelerated!(board, self.by_parity(node, cells, alpha))
        }
    }

    /// Tries the cells in odd regions first: who plays there is likely to play there last.
    #[inline(always)]
    fn by_parity(&mut self, node: Node<K::Word>, mut cells: K::Word, alpha: i32) -> i32 {
        self.meter.add(1);
        if node.empties >= STABILITY_EMPTIES
            && cells.any()
            && let Some(bound) = self.stability_bound(node.discs, alpha)
        {
            return bound;
        }
        let mut best = NO_PLACEMENT;
        let corners = self.board.geometry.corners;
        while cells.any() && best <= alpha {
            let cell = preferring(preferring(cells, node.odd), corners).lowest();
            cells ^= K::Word::bit(cell);
            let child = self.child(node, cell);
            best = best.max(-self.shallow_value(child.node, child.replies, -alpha - 1));
        }
        best
    }

    #[inline(always)]
    fn last_three(
        &mut self,
        discs: Discs<K::Word>,
        odd: K::Word,
        mut cells: K::Word,
        alpha: i32,
    ) -> i32 {
        self.meter.add(1);
        let (board, mut best) = (self.board, NO_PLACEMENT);
        let empty = board.empty(discs);
        while cells.any() && best <= alpha {
            let cell = preferring(cells, odd).lowest();
            cells ^= K::Word::bit(cell);
            let rest = empty ^ K::Word::bit(cell);
            let pair = [rest.lowest(), (rest & (rest - K::Word::ONE)).lowest()];
            best = best.max(-self.last_two(board.place(discs, cell), pair, -alpha - 1));
        }
        best
    }

    #[inline(always)]
    fn last_two(&mut self, discs: Discs<K::Word>, pair: [u32; 2], alpha: i32) -> i32 {
        let (board, best) = (self.board, self.better_of_two(discs, pair, alpha));
        let value = with_pass(
            board,
            discs,
            alpha,
            best,
            #[inline(always)]
            || Some(self.better_of_two(discs.swapped(), pair, -alpha - 1)),
        );
        value.unwrap_or(best)
    }

    #[inline(always)]
    fn better_of_two(&mut self, discs: Discs<K::Word>, [a, b]: [u32; 2], alpha: i32) -> i32 {
        self.meter.add(1);
        let (kernel, mut best) = (&self.board.kernel, NO_PLACEMENT);
        let flips = kernel.flips(a, discs.own, discs.other);
        if flips.any() {
            best = -self.last_one(discs.after(a, flips), b);
            if best > alpha {
                return best;
            }
        }
        let flips = kernel.flips(b, discs.own, discs.other);
        if flips.any() {
            best = best.max(-self.last_one(discs.after(b, flips), a));
        }
        best
    }

    /// The exact value. Placing the last disc always beats passing.
    #[inline(always)]
    fn last_one(&mut self, discs: Discs<K::Word>, cell: u32) -> i32 {
        self.meter.add(1);
        let kernel = &self.board.kernel;
        let flips = kernel.flips(cell, discs.own, discs.other);
        if flips.any() {
            return discs.lead() + 2 * flips.count() as i32 + 1;
        }
        let flips = kernel.flips(cell, discs.other, discs.own);
        if flips.any() {
            return discs.lead() - 2 * flips.count() as i32 - 1;
        }
        self.board.final_score(discs)
    }
}

/// Those of `cells` that are `preferred`, or all of them if none is.
#[inline(always)]
fn preferring<W: Word>(cells: W, preferred: W) -> W {
    std::hint::select_unpredictable((cells & preferred).any(), cells & preferred, cells)
}
