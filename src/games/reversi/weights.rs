//! The evaluation's weights, in hundredths of a disc.

use super::board::Passing;
use super::eval::FEATURES;
use super::geometry::Shape;

pub type Weights = [i32; FEATURES.len()];

/// Each count's weight on a board that is empty, one third full, two thirds full and full.
type Table = [[i32; 4]; FEATURES.len()];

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

const SQUARE: Table = [
    [-20, -20, 0, 50],       // discs
    [100, 100, 90, 50],      // stable discs
    [900, 800, 500, 100],    // corners
    [0, 0, 0, 0],            // edge discs
    [0, 0, 0, 0],            // second ring
    [-200, -150, -80, 0],    // edge beside open corner
    [-900, -700, -400, -50], // inner beside open corner
    [0, 0, 0, 0],            // wings
    [0, 0, 0, 0],            // edge gaps
    [-50, -50, -40, 0],      // frontier
    [20, 20, 20, 0],         // room
    [40, 40, 40, 50],        // mobility
    [40, 60, 60, 50],        // safe moves
    [200, 200, 150, 50],     // first two safe moves
    [60, 60, 50, 0],         // first five safe moves
    [50, 50, 50, 0],         // quiet moves
    [0, 0, 0, 0],            // first two quiet moves
    [0, 0, 0, 0],            // private moves
    [0, 0, 0, 0],            // edge moves
    [0, 0, 0, 0],            // holes
    [500, 500, 400, 200],    // corner moves
    [200, 200, 200, 100],    // corner threats
    [0, 0, 50, 150],         // parity
    [0, 0, 0, 0],            // turn
];

const HEXAGON_FORCED: Table = [
    [-20, -20, 0, 50],       // discs
    [100, 100, 90, 50],      // stable discs
    [900, 800, 500, 100],    // corners
    [0, 0, 0, 0],            // edge discs
    [0, 0, 0, 0],            // second ring
    [-200, -150, -80, 0],    // edge beside open corner
    [-900, -700, -400, -50], // inner beside open corner
    [0, 0, 0, 0],            // wings
    [0, 0, 0, 0],            // edge gaps
    [-50, -50, -40, 0],      // frontier
    [20, 20, 20, 0],         // room
    [40, 40, 40, 50],        // mobility
    [40, 60, 60, 50],        // safe moves
    [200, 200, 150, 50],     // first two safe moves
    [60, 60, 50, 0],         // first five safe moves
    [50, 50, 50, 0],         // quiet moves
    [0, 0, 0, 0],            // first two quiet moves
    [0, 0, 0, 0],            // private moves
    [0, 0, 0, 0],            // edge moves
    [0, 0, 0, 0],            // holes
    [500, 500, 400, 200],    // corner moves
    [200, 200, 200, 100],    // corner threats
    [0, 0, 50, 150],         // parity
    [0, 0, 0, 0],            // turn
];

const HEXAGON_FREE: Table = [
    [-20, -20, 0, 50],       // discs
    [100, 100, 90, 50],      // stable discs
    [900, 800, 500, 100],    // corners
    [0, 0, 0, 0],            // edge discs
    [0, 0, 0, 0],            // second ring
    [-200, -150, -80, 0],    // edge beside open corner
    [-900, -700, -400, -50], // inner beside open corner
    [0, 0, 0, 0],            // wings
    [0, 0, 0, 0],            // edge gaps
    [-50, -50, -40, 0],      // frontier
    [20, 20, 20, 0],         // room
    [40, 40, 40, 50],        // mobility
    [40, 60, 60, 50],        // safe moves
    [200, 200, 150, 50],     // first two safe moves
    [60, 60, 50, 0],         // first five safe moves
    [50, 50, 50, 0],         // quiet moves
    [0, 0, 0, 0],            // first two quiet moves
    [0, 0, 0, 0],            // private moves
    [0, 0, 0, 0],            // edge moves
    [0, 0, 0, 0],            // holes
    [500, 500, 400, 200],    // corner moves
    [200, 200, 200, 100],    // corner threats
    [0, 0, 50, 150],         // parity
    [0, 0, 0, 0],            // turn
];
