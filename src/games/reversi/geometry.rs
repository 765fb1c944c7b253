//! The shape of a board, and where its cells lie in a bitboard.
//!
//! The cells of either shape fill a cyclic range of bits (the ring) with no gaps, so that a step
//! along an axis is a rotation of the ring. Masks tell which of those steps stay on the board.

use crate::platform::bits::Word;

/// A file and a rank, from 0.
pub type Point = (i32, i32);

/// The file and rank steps of the axes. A hexagon has the first three.
const AXES: [Point; 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Hexagon { side: i32 },
    Square { size: i32 },
}

impl Shape {
    /// The number of files, which is also that of ranks.
    pub fn span(self) -> i32 {
        match self {
            Self::Hexagon { side } => 2 * side - 1,
            Self::Square { size } => size,
        }
    }

    pub fn cell_count(self) -> u32 {
        match self {
            Self::Hexagon { side } => (3 * side * (side - 1) + 1) as u32,
            Self::Square { size } => (size * size) as u32,
        }
    }

    pub fn is_hexagon(self) -> bool {
        matches!(self, Self::Hexagon { .. })
    }

    pub fn contains(self, (file, rank): Point) -> bool {
        let within = |index: i32| (0..self.span()).contains(&index);
        within(file)
            && within(rank)
            && !matches!(self, Self::Hexagon { side } if (file - rank).abs() >= side)
    }

    /// The bit of a point.
    pub fn cell(self, (file, rank): Point) -> u32 {
        let stride = match self {
            Self::Hexagon { side } => 3 * side - 2,
            Self::Square { size } => size,
        };
        (file + stride * rank) as u32 % self.cell_count()
    }

    pub fn row(self, rank: i32) -> impl Iterator<Item = Point> {
        (0..self.span())
            .map(move |file| (file, rank))
            .filter(move |&point| self.contains(point))
    }

    /// Every point, rank by rank.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.span()).flat_map(move |rank| self.row(rank))
    }

    pub fn mask<W: Word>(self, wanted: impl Fn(Point) -> bool) -> W {
        self.points()
            .filter(|&point| wanted(point))
            .fold(W::ZERO, |mask, point| mask | W::bit(self.cell(point)))
    }

    /// The squared Euclidean distance.
    fn distance(self, from: Point, to: Point) -> i32 {
        let right = to.0 - from.0;
        let down = to.1 - from.1;
        right * right + down * down - if self.is_hexagon() { right * down } else { 0 }
    }

    /// Where a point lands when the board is turned to the next corner.
    fn turned(self, (file, rank): Point) -> Point {
        match self {
            Self::Hexagon { side } => (file - rank + side - 1, file),
            Self::Square { size } => (size - 1 - rank, file),
        }
    }

    fn axes(self) -> &'static [Point] {
        &AXES[..if self.is_hexagon() { 3 } else { 4 }]
    }

    fn neighbours(self, (file, rank): Point) -> impl Iterator<Item = Point> {
        self.axes()
            .iter()
            .flat_map(move |&(right, down)| {
                [(file + right, rank + down), (file - right, rank - down)]
            })
            .filter(move |&point| self.contains(point))
    }
}

/// One family of parallel lines. A hexagon's fourth axis is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Axis<W> {
    /// How many bits further the next cell of a line lies.
    pub step: u32,
    pub has_next: W,
    pub has_previous: W,
}

impl<W: Word> Axis<W> {
    /// The cells with a neighbour on both sides, which alone can be flipped along this axis.
    pub fn inner(self) -> W {
        self.has_next & self.has_previous
    }
}

#[derive(Clone, Debug)]
pub struct Geometry<W> {
    pub shape: Shape,
    pub axes: [Axis<W>; 4],
    pub cells: W,
    pub corners: W,
    /// The rim without the corners.
    pub edges: W,
    /// The inner cells that touch the rim.
    pub second_ring: W,
    /// The edge cells and inner cells that touch a corner.
    pub beside_corners: W,
    points: Vec<Point>,
    neighbours: Vec<W>,
    regions: Vec<W>,
}

impl<W: Word> Geometry<W> {
    pub fn new(shape: Shape) -> Self {
        let mut axes = [Axis::default(); 4];
        for (axis, &(right, down)) in axes.iter_mut().zip(shape.axes()) {
            *axis = Axis {
                step: shape.cell((right, down)),
                has_next: shape.mask(|(file, rank)| shape.contains((file + right, rank + down))),
                has_previous: shape
                    .mask(|(file, rank)| shape.contains((file - right, rank - down))),
            };
        }
        let mut points: Vec<Point> = shape.points().collect();
        points.sort_by_cached_key(|&point| shape.cell(point) as i32);
        let around = |point: Point| {
            shape
                .neighbours(point)
                .fold(W::ZERO, |mask, next| mask | W::bit(shape.cell(next)))
        };
        let corners: W = shape.mask(|point| around(point).count() == 3);
        let rim = shape.mask(|point| (around(point).count() as usize) < 2 * shape.axes().len());
        let touching = |cells: W| shape.mask::<W>(|point| (around(point) & cells).any()) & !cells;
        let nearest_corner = |point: Point| {
            (corners.indices()).min_by_key(|&corner| shape.distance(point, points[corner as usize]))
        };
        let nearest: Vec<_> = points.iter().map(|&point| nearest_corner(point)).collect();
        let region = |corner| shape.mask(|point| nearest[shape.cell(point) as usize] == corner);
        Self {
            regions: nearest.iter().copied().map(region).collect(),
            shape,
            axes,
            cells: shape.mask(|_| true),
            corners,
            edges: rim & !corners,
            second_ring: touching(rim),
            beside_corners: touching(corners),
            neighbours: points.iter().map(|&point| around(point)).collect(),
            points,
        }
    }

    pub fn point(&self, cell: u32) -> Point {
        self.points[cell as usize]
    }

    #[inline(always)]
    pub fn neighbours(&self, cell: u32) -> W {
        self.neighbours[cell as usize]
    }

    /// The parity region of `cell`: the cells that have the same nearest corner.
    #[inline(always)]
    pub fn region(&self, cell: u32) -> W {
        self.regions[cell as usize]
    }

    /// For each rotation and reflection of the board, where every cell lands.
    pub fn symmetries(&self) -> Vec<Vec<u32>> {
        let shape = self.shape;
        let mut points = self.points.clone();
        let mut all = Vec::new();
        for _ in 0..self.corners.count() {
            points
                .iter_mut()
                .for_each(|point| *point = shape.turned(*point));
            all.push(points.iter().map(|&point| shape.cell(point)).collect());
            all.push(
                points
                    .iter()
                    .map(|&(file, rank)| shape.cell((rank, file)))
                    .collect(),
            );
        }
        all
    }
}
