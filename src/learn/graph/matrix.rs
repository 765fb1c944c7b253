//! Arithmetic in floating point: on rows of channels, and on matrices by the crate `matrixmultiply`.

/// A view of numbers that lie row by row, or of their transpose.
#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    values: &'a [f32],
    rows: usize,
    columns: usize,
    /// From one row to the next, and from one column to the next.
    strides: [isize; 2],
}

impl<'a> Matrix<'a> {
    pub fn new(values: &'a [f32], columns: usize) -> Self {
        Self {
            values,
            rows: values.len() / columns,
            columns,
            strides: [columns as isize, 1],
        }
    }

    pub fn transposed(self) -> Self {
        Self {
            rows: self.columns,
            columns: self.rows,
            strides: [self.strides[1], self.strides[0]],
            ..self
        }
    }

    /// Adds `self` × `right` to `sum`, which lies row by row.
    pub fn add_product(self, right: Matrix<'_>, sum: &mut [f32]) {
        assert!(self.columns == right.rows && sum.len() == self.rows * right.columns);
        // SAFETY: `new` and `transposed` keep every index within `values`, the assertion keeps
        // those of `sum` within it, and `sum` is borrowed alone.
        unsafe {
            matrixmultiply::sgemm(
                self.rows,
                self.columns,
                right.columns,
                1.0,
                self.values.as_ptr(),
                self.strides[0],
                self.strides[1],
                right.values.as_ptr(),
                right.strides[0],
                right.strides[1],
                1.0,
                sum.as_mut_ptr(),
                right.columns as isize,
                1,
            );
        }
    }

    pub fn product(self, right: Matrix<'_>) -> Vec<f32> {
        let mut product = vec![0.0; self.rows * right.columns];
        self.add_product(right, &mut product);
        product
    }
}

/// The channels that are computed together.
pub const TILE: usize = 16;

pub type Floats = [f32; TILE];

/// An array with `$value` for each `$lane`. Unlike `std::array::from_fn` it is sure to be inlined,
/// and so to be vectorised for the CPU features of the function that it stands in.
macro_rules! lanes {
    (|$lane:ident| $value:expr) => {{
        let mut lanes = [Default::default(); $crate::learn::graph::matrix::TILE];
        let mut $lane = 0;
        while $lane < lanes.len() {
            lanes[$lane] = $value;
            $lane += 1;
        }
        lanes
    }};
}
pub(super) use lanes;

/// Makes `buffer` so many tiles of zeros.
pub fn zeroed<T: Copy + Default>(buffer: &mut Vec<[T; TILE]>, tiles: usize) {
    buffer.clear();
    buffer.resize(tiles, [T::default(); TILE]);
}

/// Adds `factor` × `terms` to `sums`.
#[inline(always)]
pub fn add_scaled(sums: &mut [Floats], factor: f32, terms: &[Floats]) {
    for (sums, &terms) in sums.iter_mut().zip(terms) {
        *sums = lanes!(|lane| sums[lane] + factor * terms[lane]);
    }
}

#[inline(always)]
pub fn dot(one: &[Floats], other: &[Floats]) -> f32 {
    let mut sums: Floats = [0.0; TILE];
    for (one, other) in one.iter().zip(other) {
        sums = lanes!(|lane| sums[lane] + one[lane] * other[lane]);
    }
    // Halving keeps the additions side by side.
    for half in [8, 4, 2, 1] {
        sums = lanes!(|lane| sums[lane] + sums[lane ^ half]);
    }
    sums[0]
}

/// The factor that gives `row` a root mean square of 1: RMSNorm (Zhang and Sennrich, 2019).
#[inline(always)]
pub fn norm_factor(row: &[Floats]) -> f32 {
    ((row.len() * TILE) as f32 / (dot(row, row) + 1e-4)).sqrt()
}
