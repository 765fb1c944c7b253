//! Products of matrices in floating point, by the crate `matrixmultiply`.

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
