//! The last empty cells, where the shared table and the evaluation cost more than they save.

use arrayvec::ArrayVec;

use super::worker::{NO_PLACEMENT, Node, Worker, settled, with_pass};
use crate::games::reversi::board::accelerated;
use crate::games::reversi::discs::Discs;
use crate::games::reversi::kernel::Kernel;
use crate::platform::bits::Word;

/// With fewer empty cells a search costs less than counting stable discs.
const STABILITY_EMPTIES: u32 = 5;
/// With fewer it costs less than sorting the moves.
const SORTED_EMPTIES: u32 = 6;
/// No search here has this many.
const SLOTS: usize = 16;

impl<K: Kernel> Worker<'_, K> {
    #[inline(always)]
    fn consult_recent(&mut self, node: Node<K::Word>, cells: K::Word, alpha: i32) -> i32 {
        self.meter.add(1);
        if let Some(bound) = self.stability_bound(node.discs, alpha) {
            return bound;
        }
        let key = self.key(node.discs);
        let mut entry = self.recent.probe(key);
        if let Some(bound) = settled(entry, alpha) {
            return bound;
        }
        if let Some(bound) = self.likely_bound(node, cells, alpha) {
            return bound;
        }
        let value = self.fewest_replies_first(node, cells, alpha);
        if value > alpha {
            entry.lower = value as i8;
        } else {
            entry.upper = value as i8;
        }
        self.recent.store(key, entry);
        value
    }

    #[inline(always)]
    fn fewest_replies_first(&mut self, node: Node<K::Word>, cells: K::Word, alpha: i32) -> i32 {
        // Each merit carries its child's index in the low bits, so that one maximum picks a child.
        let mut children = ArrayVec::<_, SLOTS>::new();
        let (mut merits, mut highest) = ([i32::MIN; SLOTS], i32::MIN);
        for cell in cells.indices() {
            let child = self.child(node, cell);
            let merit = self.quick_merit(&child) * SLOTS as i32 + children.len() as i32;
            (merits[children.len() % SLOTS], highest) = (merit, highest.max(merit));
            children.push(child);
        }
        let mut best = NO_PLACEMENT;
        while highest != i32::MIN {
            let index = highest as usize % SLOTS;
            let child = &children[index];
            best = best.max(-self.shallow_value(child.node, child.replies, -alpha - 1));
            if best > alpha {
                break;
            }
            merits[index] = i32::MIN;
            highest = merits.into_iter().fold(i32::MIN, i32::max);
        }
        best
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
    pub fn shallow_placement(&mut self, node: Node<K::Word>, cells: K::Word, alpha: i32) -> i32 {
        let board = self.board;
        if node.empties == 3 {
            let (discs, odd) = (node.discs, node.odd);
            accelerated!(board, self.last_three(discs, odd, cells, alpha))
        } else if node.empties < SORTED_EMPTIES || !cells.any() {
            accelerated!(board, self.by_parity(node, cells, alpha))
        } else {
            accelerated!(board, self.consult_recent(node, cells, alpha))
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
