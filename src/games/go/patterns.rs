//! The 3x3 shapes in which a move is usually urgent, wherever a point's surroundings are a grid.

use std::sync::LazyLock;

use super::board::{Board, Stone};
use super::graph::Point;

/// Rows from the top, with the move at `*`. `X` and `O` are the two colours, either way round;
/// `x` and `o` are anything but that colour, `?` is anything, and `#` is beyond the edge.
const SHAPES: [&str; 12] = [
    "XOX .*. ???", // hane that encloses
    "XO. .*. ?.?", // hane that cannot be cut
    "XO? X*. x.?", // turn
    ".O. X*. ...", // diagonal attachment
    "XO? O*o ?o?", // unprotected cut
    "XO? O*X ???", // cut that has been peeped at
    "?X? O*O ooo", // push through a jump
    "X.? O*? ###", // chase along the edge
    "OX? X*O ###", // block a cut on the edge
    "?X? x*O ###", // block a connection on the edge
    "?XO x*x ###", // descent
    "?OX X*O ###", // cut on the edge
];

/// Where in a shape's text the points of a ring are.
const CLOCKWISE: [usize; 8] = [1, 2, 6, 10, 9, 8, 4, 0];

/// One bit for each content of a ring, at two bits a point.
static URGENT: LazyLock<[u64; 1024]> = LazyLock::new(|| {
    let mut table = [0; 1024];
    for shape in SHAPES {
        for colour in [Stone::Black, Stone::White] {
            for symmetry in 0..8 {
                let turned = |step: usize| (symmetry / 2 * 2 + [step, 8 - step][symmetry % 2]) % 8;
                let letters = (0..8).map(|step| shape.as_bytes()[CLOCKWISE[turned(step)]]);
                for code in codes(letters, colour) {
                    table[code / 64] |= 1 << (code % 64);
                }
            }
        }
    }
    table
});

#[inline(always)]
fn extended(code: usize, stone: Stone) -> usize {
    code << 2 | (stone as usize).min(3)
}

/// Every ring that fits the `letters`, with `X` as `colour`.
fn codes(letters: impl Iterator<Item = u8>, colour: Stone) -> Vec<usize> {
    letters.fold(vec![0], |codes, letter| {
        let fits = move |&stone: &Stone| match letter {
            b'X' => stone == colour,
            b'O' => stone == colour.enemy(),
            b'x' => stone != colour,
            b'o' => stone != colour.enemy(),
            b'.' => stone == Stone::Empty,
            b'#' => stone == Stone::Outside,
            _ => true,
        };
        [Stone::Outside, Stone::Black, Stone::White, Stone::Empty]
            .into_iter()
            .filter(fits)
            .flat_map(|stone| codes.iter().map(move |&code| extended(code, stone)))
            .collect()
    })
}

impl Board {
    /// Whether this empty point is the centre of one of the shapes.
    #[inline]
    pub fn is_shape_point(&self, point: Point) -> bool {
        self.graph.ring(point).is_some_and(|ring| {
            let code = ring
                .iter()
                .fold(0, |code, &at| extended(code, self.stone(at)));
            URGENT[code / 64 % 1024] >> (code % 64) & 1 == 1
        })
    }
}
