//! Matrices of floats, whose rows are padded with zeros to whole tiles.

use crate::platform::simd::{FloatTile, TILE};

/// Activations have a row for each point, and weights a row for each input.
#[derive(Default)]
pub struct Tensor {
    pub rows: usize,
    pub tiles: usize,
    /// It never shrinks, so that a buffer is not zeroed for each use.
    data: Vec<FloatTile>,
}

/// For each row or column of a new matrix, the old one that it is, or none for zeros.
pub type Places = Vec<Option<usize>>;

/// The places of so many groups of channels that lie end to end, once each is padded to whole tiles.
pub fn padded_groups(groups: usize, channels: usize) -> Places {
    let padded = channels.next_multiple_of(TILE);
    let place =
        |at: usize| (at % padded < channels).then_some(at / padded * channels + at % padded);
    (0..groups * padded).map(place).collect()
}

impl Tensor {
    pub fn new(rows: usize, tiles: usize) -> Self {
        let mut tensor = Self::default();
        tensor.reshape(rows, tiles);
        tensor
    }

    /// From values that are listed row by row.
    pub fn of(values: &[f32], columns: usize) -> Self {
        let mut tensor = Self::new(values.len() / columns, columns.div_ceil(TILE));
        for (row, values) in tensor.rows_mut().zip(values.chunks_exact(columns)) {
            let (whole, rest) = values.as_chunks();
            for (tile, &values) in row.iter_mut().zip(whole) {
                tile.0 = values;
            }
            if let Some(last) = row.get_mut(whole.len()) {
                last.0[..rest.len()].copy_from_slice(rest);
            }
        }
        tensor
    }

    /// The values are left as they happen to be.
    pub fn reshape(&mut self, rows: usize, tiles: usize) {
        (self.rows, self.tiles) = (rows, tiles);
        if self.data.len() < rows * tiles {
            self.data.resize(rows * tiles, FloatTile::default());
        }
    }

    #[inline(always)]
    pub fn all(&self) -> &[FloatTile] {
        &self.data[..self.rows * self.tiles]
    }

    #[inline(always)]
    pub fn all_mut(&mut self) -> &mut [FloatTile] {
        &mut self.data[..self.rows * self.tiles]
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[FloatTile] {
        &self.data[row * self.tiles..][..self.tiles]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [FloatTile] {
        &mut self.data[row * self.tiles..][..self.tiles]
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [FloatTile]> {
        let tiles = self.tiles;
        self.all_mut().chunks_exact_mut(tiles)
    }

    #[inline(always)]
    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.data[row * self.tiles + column / TILE].0[column % TILE]
    }

    pub fn with_rows(&self, places: &[Option<usize>]) -> Self {
        let mut new = Self::new(places.len(), self.tiles);
        for (row, place) in new.rows_mut().zip(places) {
            place.inspect(|&place| row.copy_from_slice(self.row(place)));
        }
        new
    }

    pub fn with_columns(&self, places: &[Option<usize>]) -> Self {
        let value = |row: usize, place: &Option<usize>| place.map_or(0.0, |at| self.at(row, at));
        let row = |row: usize| places.iter().map(move |place| value(row, place));
        Self::of(&Vec::from_iter((0..self.rows).flat_map(row)), places.len())
    }

    /// The columns of this, and then those of `other`, which has as many rows.
    pub fn beside(&self, other: &Self) -> Self {
        let rows = (0..self.rows).flat_map(|row| self.row(row).iter().chain(other.row(row)));
        Self {
            rows: self.rows,
            tiles: self.tiles + other.tiles,
            data: rows.copied().collect(),
        }
    }
}
