//! The evaluation's weights, in hundredths of a disc: a ridge regression on self-play, which
//! docs/games/reversi.md describes.

use super::discs::Passing;
use super::geometry::Shape;

/// The counts, in the order of `Board::counts` and of the weights.
pub const FEATURES: [&str; 23] = [
    "discs",
    "stable discs",
    "corners",
    "edge discs",
    "second ring",
    "x-cells",
    "c-cells",
    "lone c-cells",
    "wings",
    "frontier",
    "thin frontier",
    "stable frontier",
    "room",
    "edge room",
    "mobility",
    "safe moves",
    "two safe moves",
    "five safe moves",
    "holes",
    "corner moves",
    "corner threats",
    "parity",
    "turn",
];

pub type Weights = [i32; FEATURES.len()];

/// Each count's weight on a board that is empty, one third full, two thirds full and full.
type StagedWeights = [[i32; 4]; FEATURES.len()];

/// The weights for each number of empty cells, interpolated between the table's stages.
pub fn by_empty_cells(shape: Shape, passing: Passing) -> Vec<Weights> {
    let table = match (shape, passing) {
        (Shape::Square { .. }, _) => &SQUARE,
        (Shape::Hexagon { .. }, Passing::Forced) => &HEXAGON_FORCED,
        (Shape::Hexagon { .. }, Passing::Free) => &HEXAGON_FREE,
    };
    let cells = shape.cell_count() as i32;
    let weights = |empty: i32| {
        let progress = 3 * (cells - empty);
        let stage = (progress / cells).min(2);
        let past = progress - stage * cells;
        table.map(|row| {
            (row[stage as usize] * (cells - past) + row[stage as usize + 1] * past) / cells
        })
    };
    (0..=cells).map(weights).collect()
}

const SQUARE: StagedWeights = [
    [24, 11, -9, 21],        // discs
    [196, 157, 78, 85],      // stable discs
    [759, 955, 635, -2],     // corners
    [-11, 90, 10, -30],      // edge discs
    [-22, -70, 0, 17],       // second ring
    [-811, -708, -367, 159], // x-cells
    [-46, -79, -3, 37],      // c-cells
    [-135, -205, -152, -97], // lone c-cells
    [-125, -217, -142, 25],  // wings
    [-9, -61, -79, -106],    // frontier
    [11, -43, -7, 108],      // thin frontier
    [76, -1, 65, 58],        // stable frontier
    [25, 34, -48, -32],      // room
    [52, -5, 90, -78],       // edge room
    [12, -21, 72, 259],      // mobility
    [-5, 57, 19, -209],      // safe moves
    [53, 124, 176, 27],      // two safe moves
    [-74, 136, 31, 6],       // five safe moves
    [60, 65, 291, 474],      // holes
    [89, 216, 493, 221],     // corner moves
    [160, 180, 363, 161],    // corner threats
    [-219, 67, 175, 216],    // parity
    [3, -181, -265, -15],    // turn
];

const HEXAGON_FORCED: StagedWeights = [
    [-61, 17, 7, 34],        // discs
    [128, 166, 81, 63],      // stable discs
    [625, 824, 460, -68],    // corners
    [216, 201, -79, 14],     // edge discs
    [-82, -125, 21, 9],      // second ring
    [-797, -774, -180, 171], // x-cells
    [-229, -426, 69, 12],    // c-cells
    [54, -61, -161, 75],     // lone c-cells
    [197, 123, -61, 59],     // wings
    [-69, -95, -164, -115],  // frontier
    [-83, -1, 18, -18],      // thin frontier
    [-5, -12, 176, 80],      // stable frontier
    [11, 13, -46, -12],      // room
    [-31, 14, 88, -101],     // edge room
    [-19, -54, 81, 192],     // mobility
    [3, 139, 2, -87],        // safe moves
    [88, 128, 97, 44],       // two safe moves
    [-22, 82, 24, -33],      // five safe moves
    [141, 179, 401, 367],    // holes
    [76, 80, 395, 159],      // corner moves
    [49, 56, 263, 81],       // corner threats
    [-235, 145, 173, 86],    // parity
    [187, -147, -330, 10],   // turn
];

const HEXAGON_FREE: StagedWeights = [
    [-40, 38, 31, 59],       // discs
    [163, 234, 68, 29],      // stable discs
    [779, 1050, 326, -56],   // corners
    [213, 318, -28, 14],     // edge discs
    [-34, -32, 49, 7],       // second ring
    [-814, -916, -236, 109], // x-cells
    [-260, -387, 61, -25],   // c-cells
    [-50, -120, -112, 85],   // lone c-cells
    [95, 57, -106, 60],      // wings
    [-43, -28, -36, -92],    // frontier
    [-95, 22, 33, -18],      // thin frontier
    [-71, -78, 113, 25],     // stable frontier
    [0, 6, -46, -68],        // room
    [-28, 68, 104, 45],      // edge room
    [-24, -48, 53, 125],     // mobility
    [28, 104, 56, -115],     // safe moves
    [83, 113, 29, 44],       // two safe moves
    [-35, 52, 56, -56],      // five safe moves
    [143, 191, 262, 288],    // holes
    [53, 68, 286, 90],       // corner moves
    [16, -3, 134, 89],       // corner threats
    [-87, 15, 19, 24],       // parity
    [161, 22, -15, 92],      // turn
];
