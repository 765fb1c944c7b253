//! Boards that repeat a cell of points along two or three vectors.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, i8 as step, one_of, space1, u8 as count};
use nom::combinator::{all_consuming, opt, verify};
use nom::multi::many_m_n;
use nom::number::complete::float;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::edges::statements;
use super::{Draft, Point, column_letter};
use crate::io::input::quoted;

const MAX_CELLS: usize = 25;
const MAX_LINKS: usize = 10_000;
const DEFAULT_CELLS: usize = 5;

type Vector = [f32; 3];
type Cell = [i32; 3];

pub fn named(board: &str) -> Option<&'static str> {
    Some(match board {
        "honeycomb" => include_str!("lattices/honeycomb.txt"),
        "triangular" => include_str!("lattices/triangular.txt"),
        "diamond" => include_str!("lattices/diamond.txt"),
        "cube" => include_str!("lattices/cube.txt"),
        _ => return None,
    })
}

enum Statement<'a> {
    Vector(Vec<f32>),
    Point(&'a str, Vec<f32>),
    Link(&'a str, &'a str, Vec<i8>),
    Size(u8, Option<u8>),
    Surface,
}

fn statement(input: &str) -> IResult<&str, Statement<'_>> {
    let coordinate = || verify(float, |value: &f32| value.abs() <= 1e6);
    // A comma with no space after it may be a decimal one.
    let gap = || (opt(char(',')), space1);
    let coordinates = || many_m_n(2, 3, preceded(gap(), coordinate()));
    let name = || preceded(gap(), alpha1);
    let steps = many_m_n(2, 3, preceded(gap(), step));
    let size = (gap(), count, opt(preceded(one_of("xX"), count)));
    all_consuming(alt((
        preceded(tag_no_case("vector"), coordinates()).map(Statement::Vector),
        preceded(tag_no_case("point"), (name(), coordinates()))
            .map(|(name, place)| Statement::Point(name, place)),
        preceded(tag_no_case("link"), (name(), name(), steps))
            .map(|(from, to, steps)| Statement::Link(from, to, steps)),
        preceded(tag_no_case("size"), size)
            .map(|(_, width, height)| Statement::Size(width, height)),
        tag_no_case("surface").map(|_| Statement::Surface),
    )))
    .parse(input)
}

#[derive(Default)]
pub struct Lattice<'a> {
    dimensions: Option<usize>,
    vectors: Vec<Vector>,
    basis: Vec<(&'a str, Vector)>,
    /// From a basis point to one in the cell that many steps away.
    links: Vec<(usize, usize, Cell)>,
    size: Option<(usize, usize)>,
    /// Whether only the outermost cells are kept.
    surface: bool,
}

impl<'a> Lattice<'a> {
    /// Tells a lattice file from an edge list.
    pub fn is_in(text: &str) -> bool {
        statements(text).any(|(_, line)| matches!(statement(line), Ok((_, Statement::Vector(_)))))
    }

    pub fn read(text: &'a str) -> Result<Self> {
        let mut lattice = Self::default();
        for (number, line) in statements(text) {
            lattice
                .add(line)
                .with_context(|| format!("line {number} of the lattice"))?;
        }
        let dimensions = lattice.dimensions.unwrap_or(2);
        ensure!(
            lattice.vectors.len() == dimensions,
            "a lattice in {dimensions} dimensions needs {dimensions} vectors, not {}",
            lattice.vectors.len()
        );
        ensure!(!lattice.basis.is_empty(), "the lattice has no point line");
        Ok(lattice)
    }

    fn add(&mut self, line: &'a str) -> Result<()> {
        let (_, statement) = statement(line).map_err(|_| {
            anyhow!(
                "cannot read {}; expected vector X Y [Z], point LETTERS X Y [Z], link FROM TO I J [K], size N or surface",
                quoted(line)
            )
        })?;
        match statement {
            Statement::Vector(vector) => {
                let vector = self.padded(&vector)?;
                self.vectors.push(vector);
            }
            Statement::Point(name, place) => {
                ensure!(self.index(name).is_err(), "{} is given twice", quoted(name));
                ensure!(self.basis.len() < super::MAX_POINTS, "too many points");
                let place = self.padded(&place)?;
                self.basis.push((name, place));
            }
            Statement::Link(from, to, steps) => {
                ensure!(
                    self.links.len() < MAX_LINKS,
                    "a lattice has at most {MAX_LINKS} link lines"
                );
                let steps = self.padded(&steps)?.map(i32::from);
                self.links.push((self.index(from)?, self.index(to)?, steps));
            }
            Statement::Size(width, height) => {
                let size = [width, height.unwrap_or(width)].map(usize::from);
                ensure!(
                    size.iter().all(|cells| (1..=MAX_CELLS).contains(cells)),
                    "a size is from 1 to {MAX_CELLS}"
                );
                self.size = Some(size.into());
            }
            Statement::Surface => self.surface = true,
        }
        Ok(())
    }

    /// Checks that the line has as many numbers as the earlier ones, and pads them to three.
    fn padded<T: Copy + Default>(&mut self, numbers: &[T]) -> Result<[T; 3]> {
        let dimensions = *self.dimensions.get_or_insert(numbers.len());
        ensure!(
            numbers.len() == dimensions,
            "expected {dimensions} numbers, as in the lines before"
        );
        Ok(std::array::from_fn(|axis| {
            numbers.get(axis).copied().unwrap_or_default()
        }))
    }

    fn index(&self, name: &str) -> Result<usize> {
        self.basis
            .iter()
            .position(|(known, _)| known.eq_ignore_ascii_case(name))
            .with_context(|| format!("no point line above names {}", quoted(name)))
    }

    /// `size` counts the cells along the first vector, and along each of the others.
    pub(super) fn build(&self, size: Option<(usize, usize)>) -> Result<Draft> {
        let (width, height) = size.or(self.size).unwrap_or((DEFAULT_CELLS, DEFAULT_CELLS));
        let layers = if self.vectors.len() == 3 { height } else { 1 };
        let extent = [width, height, layers].map(|cells| cells as i32);
        let is_kept = |one: Cell, other: Cell| {
            let share_a_face = |axis: usize| {
                one[axis] == other[axis] && (one[axis] == 0 || one[axis] == extent[axis] - 1)
            };
            !self.surface || (0..self.vectors.len()).any(share_a_face)
        };
        let cells: Vec<Cell> = (0..extent.iter().product())
            .map(|n: i32| {
                [
                    n % extent[0],
                    n / extent[0] % extent[1],
                    n / (extent[0] * extent[1]),
                ]
            })
            .filter(|&cell| is_kept(cell, cell))
            .collect();

        let sheet = Sheet::new(self, extent)?;
        let mut draft = Draft::new();
        let mut points: HashMap<(Cell, usize), Point> = HashMap::new();
        for &cell in &cells {
            for (index, &(letters, offset)) in self.basis.iter().enumerate() {
                let point = draft.point_at(&self.name(cell, letters), sheet.place(cell, offset))?;
                points.insert((cell, index), point);
                draft.space.extend(self.place_in_space(cell, offset));
            }
        }
        for &cell in &cells {
            for &(from, to, steps) in &self.links {
                let target = std::array::from_fn(|axis| cell[axis] + steps[axis]);
                if let Some(&other) = points.get(&(target, to))
                    && is_kept(cell, target)
                {
                    draft.link(points[&(cell, from)], other);
                }
            }
        }
        if self.surface && self.basis.len() == 1 && extent.iter().all(|&cells| cells > 1) {
            let face = |axis: usize, level| {
                let on_face = cells.iter().filter(|cell| cell[axis] == level);
                on_face.map(|&cell| points[&(cell, 0)]).collect()
            };
            draft
                .faces
                .extend((0..3).flat_map(|axis| [face(axis, 0), face(axis, extent[axis] - 1)]));
        }
        Ok(draft)
    }

    fn place_in_space(&self, cell: Cell, offset: Vector) -> Option<Vector> {
        let vectors: [Vector; 3] = self.vectors[..].try_into().ok()?;
        let steps = cell.map(|steps| steps as f32);
        Some([0, 1, 2].map(|axis| offset[axis] + dot(steps, vectors.map(|vector| vector[axis]))))
    }

    /// `c4`, then the layer in three dimensions, then the basis point if there are several: `c4-2b`.
    fn name(&self, [column, row, layer]: Cell, letters: &str) -> String {
        let mut name = format!("{}{}", column_letter(column as usize), row + 1);
        if self.vectors.len() == 3 {
            name += &format!("-{}", layer + 1);
        }
        if self.basis.len() > 1 {
            name += letters;
        }
        name
    }
}

fn dot(one: Vector, other: Vector) -> f32 {
    (0..3).map(|axis| one[axis] * other[axis]).sum()
}

/// A drawing in the plane of the first two vectors, with the layers side by side.
struct Sheet {
    /// The directions drawn as right and up, scaled so that a cell's points are about 1 apart.
    axes: [Vector; 2],
    vectors: [Vector; 2],
    layers_a_row: i32,
    layer_size: [f32; 2],
}

impl Sheet {
    fn new(lattice: &Lattice<'_>, extent: Cell) -> Result<Self> {
        let [first, second] = [lattice.vectors[0], lattice.vectors[1]];
        let along = dot(first, second) / dot(first, first);
        let across: Vector = std::array::from_fn(|axis| second[axis] - along * first[axis]);
        let [width, height] = [first, across].map(|vector| dot(vector, vector).sqrt());
        ensure!(
            width.min(height) > 1e-3 * width.max(height) && height > 0.0,
            "the first two vectors of the lattice must point in different directions"
        );
        let spacing = (width * height / lattice.basis.len() as f32).sqrt();
        let span = |axis: usize| extent[axis] as f32;
        Ok(Self {
            axes: [(first, width), (across, height)]
                .map(|(vector, length)| vector.map(|part| part / length / spacing)),
            vectors: [first, second],
            layers_a_row: span(2).sqrt().ceil() as i32,
            layer_size: [
                (span(0) + along.abs() * (span(1) - 1.0)) * width / spacing + 1.0,
                span(1) * height / spacing + 1.0,
            ],
        })
    }

    fn place(&self, [column, row, layer]: Cell, offset: Vector) -> [f32; 2] {
        let [first, second] = self.vectors;
        let position: Vector = std::array::from_fn(|axis| {
            offset[axis] + column as f32 * first[axis] + row as f32 * second[axis]
        });
        let tile = [layer % self.layers_a_row, -(layer / self.layers_a_row)];
        std::array::from_fn(|axis| {
            dot(position, self.axes[axis]) + tile[axis] as f32 * self.layer_size[axis]
        })
    }
}
