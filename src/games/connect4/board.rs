//! The shape of a board, and lines on it as bit patterns.
//!
//! Cell (column, row) is bit `column * (height + 1) + row`. The spare bit on top of each column
//! stays empty, so that no line wraps from one column into the next.

use arrayvec::ArrayVec;

use crate::platform::bits::Word;

pub const MAX_CONNECT: usize = 6;

/// One of the ways that a line can run.
#[derive(Clone, Copy, Debug)]
pub struct Direction<W> {
    /// The distance in bits from one cell of a line to the next.
    pub step: u32,
    /// The cells from which a whole line fits on the board.
    pub starts: W,
}

#[derive(Clone, Debug)]
pub struct Board<W> {
    pub width: u32,
    pub height: u32,
    pub connect: u32,
    pub cells: W,
    pub bottom: W,
    /// The bit on top of each column.
    pub spare: W,
    /// Rows 1, 3, 5 and so on, as players count them.
    pub odd_rows: W,
    /// The directions in which a line fits on the board.
    pub directions: ArrayVec<Direction<W>, 4>,
}

impl<W: Word> Board<W> {
    pub fn new(width: u32, height: u32, connect: u32) -> Self {
        let select = |wanted: &dyn Fn(u32, u32) -> bool| {
            let all = (0..width).flat_map(|column| (0..height).map(move |row| (column, row)));
            all.filter(|&(column, row)| wanted(column, row))
                .fold(W::ZERO, |set, (column, row)| {
                    set | W::bit(column * (height + 1) + row)
                })
        };
        let reach = connect - 1;
        let directions = [
            (1, select(&|_, row| row + reach < height)),
            (height + 1, select(&|column, _| column + reach < width)),
            (
                height + 2,
                select(&|column, row| column + reach < width && row + reach < height),
            ),
            (
                height,
                select(&|column, row| column + reach < width && row >= reach),
            ),
        ];
        let fitting = directions.into_iter().filter(|(_, starts)| starts.any());
        Self {
            width,
            height,
            connect,
            cells: select(&|_, _| true),
            bottom: select(&|_, row| row == 0),
            spare: select(&|_, row| row + 1 == height) << 1,
            odd_rows: select(&|_, row| row % 2 == 0),
            directions: fitting
                .map(|(step, starts)| Direction { step, starts })
                .collect(),
        }
    }

    #[inline(always)]
    pub fn cell(&self, column: u32, row: u32) -> W {
        W::bit(column * (self.height + 1) + row)
    }

    #[inline(always)]
    pub fn column(&self, column: u32) -> W {
        self.cell(column, self.height) - self.cell(column, 0)
    }

    /// The column that holds bit `index`.
    #[inline(always)]
    pub fn column_around(&self, index: u32) -> W {
        let foot = index - (self.spare >> index).lowest().abs_diff(self.height);
        W::bit(foot + self.height) - W::bit(foot)
    }

    /// The cells under the lowest of `cells` in each column; the whole column where it has none.
    #[inline(always)]
    pub fn below(&self, cells: W) -> W {
        let capped = cells | self.spare;
        (capped - self.bottom) & !capped
    }

    /// `bits`, spare ones included, with the columns in reverse order.
    #[inline(always)]
    pub fn mirrored(&self, bits: W) -> W {
        let stride = self.height + 1;
        let first = self.column(0) | self.cell(0, self.height);
        (1..self.width).fold(bits & first, |mirror, column| {
            (mirror << stride) | ((bits >> (column * stride)) & first)
        })
    }

    /// The cells where the next disc can land.
    #[inline(always)]
    pub fn playable(&self, filled: W) -> W {
        (filled + self.bottom) & self.cells
    }

    /// The cells from which a whole line of `stones` runs in `direction`.
    #[inline(always)]
    pub fn line_starts(&self, direction: Direction<W>, stones: W) -> W {
        (0..self.connect).fold(direction.starts, |starts, index| {
            starts & (stones >> (index * direction.step))
        })
    }

    /// The cells of all whole lines among `stones`.
    #[inline(always)]
    pub fn lines(&self, stones: W) -> W {
        let mut cells = W::ZERO;
        for &direction in &self.directions {
            let whole = self.line_starts(direction, stones);
            let step = direction.step;
            if whole.any() {
                cells =
                    (0..self.connect).fold(cells, |cells, index| cells | (whole << (index * step)));
            }
        }
        cells
    }

    /// The cells, empty or not, where one more stone would complete a line of `stones`.
    #[inline(always)]
    pub fn threats(&self, stones: W) -> W {
        match self.connect {
            3 => self.threats_of::<3>(stones),
            4 => self.threats_of::<4>(stones),
            5 => self.threats_of::<5>(stones),
            _ => self.threats_of::<6>(stones),
        }
    }

    #[inline(always)]
    fn threats_of<const CONNECT: usize>(&self, stones: W) -> W {
        let mut threats = W::ZERO;
        for direction in &self.directions {
            // `behind[n]` and `ahead[n]` are the cells with n stones in a row on that side.
            let mut behind = [self.cells; CONNECT];
            let mut ahead = [self.cells; CONNECT];
            for run in 1..CONNECT {
                behind[run] = behind[run - 1] & (stones << (run as u32 * direction.step));
                ahead[run] = ahead[run - 1] & (stones >> (run as u32 * direction.step));
            }
            for run in 0..CONNECT {
                threats |= behind[run] & ahead[CONNECT - 1 - run];
            }
        }
        threats
    }
}
