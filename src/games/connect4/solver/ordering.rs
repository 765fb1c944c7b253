//! The solver's move ordering: threats created, static cell values and the history heuristic.

use super::super::board::Board;
use super::bounds::Node;
use crate::platform::bits::Word;

// The weights were fitted to node counts on random positions.
const THREAT: i32 = 100;
const THREAT_ON_OWN_ROW: i32 = 20;
const THREAT_NOW: i32 = 20;
const THREAT_NEXT: i32 = 40;
/// For a disc right under a threat of the mover's own, which the opponent then gets to block.
const SPOILS_THREAT: i32 = -200;
const LINE_THROUGH_CELL: i32 = 5;
const COLUMN_OFF_CENTRE: i32 = -20;
const CELL_ON_OWN_ROW: i32 = -20;

const HISTORY_LIMIT: i32 = 1024;
const HISTORY_STEP: i32 = 16;
const HISTORY_DIVISOR: i32 = 32;

/// Tables by side and cell. The side is the parity of the empty cells.
pub struct Ordering<W> {
    /// The rows that each side gets when the board fills up.
    own_rows: [W; 2],
    placement: [[i32; 128]; 2],
    history: [[i32; 128]; 2],
}

fn side<W>(node: &Node<W>) -> usize {
    node.empty_count as usize % 2
}

impl<W: Word> Ordering<W> {
    pub fn new(board: &Board<W>, follow_up_rows: W) -> Self {
        let own_rows = [!follow_up_rows, follow_up_rows];
        let placement = own_rows.map(|rows| {
            let mut values = [0; 128];
            for direction in &board.directions {
                for cell in (0..board.connect)
                    .flat_map(|index| (direction.starts << (index * direction.step)).indices())
                {
                    values[cell as usize] += LINE_THROUGH_CELL;
                }
            }
            for cell in board.cells.indices() {
                let off_centre = (2 * (cell / (board.height + 1)) + 1).abs_diff(board.width) as i32;
                values[cell as usize] += off_centre * COLUMN_OFF_CENTRE / 2
                    + i32::from(rows.has(cell)) * CELL_ON_OWN_ROW;
            }
            values
        });
        Self {
            own_rows,
            placement,
            history: [[0; 128]; 2],
        }
    }

    /// The priority of dropping a disc on `cell`, after which the mover has `threats`.
    #[inline(always)]
    pub fn priority(&self, board: &Board<W>, node: &Node<W>, cell: W, threats: W) -> i32 {
        let side = side(node);
        let index = cell.lowest() as usize % 128;
        let playable = board.playable(node.filled | cell);
        // Nothing right above a threat of the opponent is ever played.
        let useful = threats & !(node.other_threats << 1);
        let count = |cells: W| (useful & cells).count() as i32;
        count(useful) * THREAT
            + count(self.own_rows[side]) * THREAT_ON_OWN_ROW
            + count(playable) * THREAT_NOW
            + count(playable << 1) * THREAT_NEXT
            + i32::from((node.own_threats & (cell << 1)).any()) * SPOILS_THREAT
            + self.placement[side][index]
            + self.history[side][index] / HISTORY_DIVISOR
    }

    /// History heuristic: rewards `best` for a cutoff, and penalises the moves that `failed` before it.
    #[inline(always)]
    pub fn reward(&mut self, node: &Node<W>, best: W, failed: W) {
        let mut nudge = |cell: u32, step: i32| {
            let history = &mut self.history[side(node)][cell as usize % 128];
            *history += step - *history * step.abs() / HISTORY_LIMIT;
        };
        failed.indices().for_each(|cell| nudge(cell, -HISTORY_STEP));
        nudge(best.lowest(), HISTORY_STEP * failed.count() as i32);
    }
}
