//! The patterns (n-tuples): groups of cells, along lines, edges and corners, with learned weights for every
//! colouring. Each corner has a region with the groups that start or lie there. A whole line is in two.

use std::ops::Range;

use super::discs::Discs;
use super::geometry::{Geometry, Point, Shape};
use crate::platform::bits::Word;
use crate::platform::simd::{ShortTile, Simd, TILE, accelerated};

/// With more cells a colouring's index would not fit 16 bits.
const MOST_CELLS: usize = 10;
/// A longer line is read as two pieces of `LINE_PIECE` cells, one from each end.
const LONGEST_LINE: usize = 9;
const LINE_PIECE: usize = 8;
const SHORTEST_LINE: usize = 5;
/// The number of SIMD tiles of groups that are indexed at once.
const BLOCK: usize = 4;
/// No board has more groups.
pub const MOST_GROUPS: usize = 2 * BLOCK * TILE;

fn block(shape: Shape, files: i32, ranks: i32) -> Vec<Point> {
    let points = (0..ranks).flat_map(|rank| (0..files).map(move |file| (file, rank)));
    points.filter(|&point| shape.contains(point)).collect()
}

/// The groups at the corner (0, 0). The board's symmetries give the others.
fn templates(shape: Shape) -> Vec<Vec<Point>> {
    let edge: Vec<Point> = shape.row(0).collect();
    let last = edge.len() as i32 - 1;
    let slant = i32::from(shape.is_hexagon());
    let mut groups = vec![block(shape, 3, 3)];
    // An edge, with the two inner cells that touch its corners.
    groups.push([&[(1, 1)], &edge[..], &[(last - 1 + slant, 1)]].concat());
    groups.push(block(shape, 5, 2));
    let line = |(file, rank): Point, (right, down): Point| -> Vec<Point> {
        let points = (0..).map(|step| (file + step * right, rank + step * down));
        points.take_while(|&point| shape.contains(point)).collect()
    };
    let mut lines: Vec<_> = (1..shape.span() / 2)
        .map(|rank| line((0, rank), (1, 0)))
        .collect();
    lines.push(line((0, 0), (1, 1)));
    if !shape.is_hexagon() {
        lines.extend(
            (0..shape.span() - 1)
                .rev()
                .map(|rank| line((0, rank), (1, -1))),
        );
    }
    for mut line in lines.into_iter().filter(|line| line.len() >= SHORTEST_LINE) {
        if line.len() > LONGEST_LINE {
            line.truncate(LINE_PIECE);
        }
        groups.push(line);
    }
    for group in &mut groups {
        group.truncate(MOST_CELLS);
    }
    groups
}

/// Computes the indices of a block of groups. An index has one base-3 digit for each cell.
struct Numbering {
    /// For each value of each byte of a bitboard, what those discs add to the indices.
    digits: Vec<[ShortTile; BLOCK]>,
    first_entries: [[i32; TILE]; BLOCK],
}

/// The entries of one template.
struct Table {
    entries: Range<u32>,
    /// The permutation of its digits, if a symmetry maps the group onto itself.
    reversal: Option<Vec<usize>>,
    /// Whether that symmetry leads to another corner.
    is_doubled: bool,
}

pub struct Patterns<W> {
    numberings: Vec<Numbering>,
    tables: Vec<Table>,
    /// For each region, the cells near its corner.
    pub corners: Vec<W>,
    /// The groups of a region. The last has no cells, and leaves room for an entry of the caller's.
    pub groups_each: usize,
    pub entries: u32,
}

impl<W: Word> Patterns<W> {
    pub fn new(geometry: &Geometry<W>) -> Self {
        let shape = geometry.shape;
        let symmetries = geometry.symmetries();
        let image = |points: &[Point], symmetry: &[u32]| -> Vec<u32> {
            Vec::from_iter(
                points
                    .iter()
                    .map(|&point| symmetry[shape.cell(point) as usize]),
            )
        };
        let set = |cells: &[u32]| cells.iter().fold(W::ZERO, |set, &cell| set | W::bit(cell));
        let corner_of = |symmetry: &[u32]| symmetry[shape.cell((0, 0)) as usize];
        let corners = Vec::from_iter(geometry.corners.indices());
        let mut regions = vec![Vec::new(); corners.len()];
        let mut tables = Vec::new();
        let mut entries = 0;
        for template in templates(shape) {
            let cells = Vec::from_iter(template.iter().map(|&point| shape.cell(point)));
            let mut table = Table {
                entries: entries..entries + 3_u32.pow(cells.len() as u32),
                reversal: None,
                is_doubled: false,
            };
            for (&corner, groups) in corners.iter().zip(&mut regions) {
                let mut sets = Vec::new();
                for symmetry in symmetries.iter().filter(|it| corner_of(it) == corner) {
                    let image = image(&template, symmetry);
                    if set(&image) == set(&cells) && image != cells {
                        let place = |cell| cells.iter().position(|known| known == cell);
                        table.reversal = image.iter().map(place).collect();
                        table.is_doubled = corner != shape.cell((0, 0));
                    }
                    if !sets.contains(&set(&image)) {
                        sets.push(set(&image));
                        groups.push((entries, image));
                    }
                }
            }
            entries = table.entries.end;
            tables.push(table);
        }
        regions
            .iter_mut()
            .for_each(|groups| groups.push((0, Vec::new())));
        let near = block(shape, shape.span() / 2, shape.span() / 2);
        let near = |&corner: &u32| {
            let symmetry = symmetries.iter().find(|it| corner_of(it) == corner);
            symmetry.map_or(W::ZERO, |symmetry| set(&image(&near, symmetry)))
        };
        Self {
            numberings: regions
                .concat()
                .chunks(BLOCK * TILE)
                .map(Numbering::new::<W>)
                .collect(),
            tables,
            corners: corners.iter().map(near).collect(),
            groups_each: regions[0].len(),
            entries,
        }
    }

    /// The entries of the groups that are in two regions.
    pub fn doubled(&self) -> Vec<Range<usize>> {
        let doubled = self.tables.iter().filter(|table| table.is_doubled);
        doubled
            .map(|table| table.entries.start as usize..table.entries.end as usize)
            .collect()
    }

    /// The pairs of entries that are mirror images of each other: within a region, or also `across` two.
    pub fn twins(&self, across: bool) -> Vec<(u32, u32)> {
        let mut twins = Vec::new();
        for table in self
            .tables
            .iter()
            .filter(|table| across || !table.is_doubled)
        {
            let (Some(places), first) = (&table.reversal, table.entries.start) else {
                continue;
            };
            for number in 0..table.entries.end - first {
                let moved = |(digit, &place): (usize, &usize)| {
                    number / 3_u32.pow(digit as u32) % 3 * 3_u32.pow(place as u32)
                };
                let image: u32 = places.iter().enumerate().map(moved).sum();
                twins.extend((number < image).then_some((first + number, first + image)));
            }
        }
        twins
    }

    /// Writes each group's entry index. Looking the indices up by bytes costs no more than updating
    /// them for each flipped disc, and needs no state.
    #[inline(always)]
    pub fn read(&self, simd: impl Simd, discs: Discs<W>, entries: &mut [[u32; TILE]]) {
        let bytes = W::BITS as usize / 8;
        for (numbering, entries) in self
            .numberings
            .iter()
            .zip(entries.as_chunks_mut::<BLOCK>().0)
        {
            let digits = &numbering.digits[..256 * bytes];
            let mut numbers = [[0; TILE]; BLOCK];
            for (side, discs) in [discs.other, discs.own].into_iter().enumerate() {
                for numbers in numbers.iter_mut().filter(|_| side == 1) {
                    *numbers = simd.add_shorts(*numbers, *numbers);
                }
                for byte in 0..bytes {
                    let value = usize::from((discs >> (8 * byte as u32)).low() as u8);
                    for (numbers, digits) in numbers.iter_mut().zip(&digits[value * bytes + byte]) {
                        *numbers = simd.add_shorts(*numbers, digits.0);
                    }
                }
            }
            for tile in 0..BLOCK {
                let sums = simd.add_unsigned(numbering.first_entries[tile], numbers[tile]);
                entries[tile] = bytemuck::must_cast(sums);
            }
        }
    }
}

impl Numbering {
    fn new<W: Word>(groups: &[(u32, Vec<u32>)]) -> Self {
        let bytes = W::BITS as usize / 8;
        let mut digits = vec![[ShortTile::default(); BLOCK]; 256 * bytes];
        let mut first_entries = [[0; TILE]; BLOCK];
        for (group, (first_entry, cells)) in groups.iter().enumerate() {
            let tile = group / TILE;
            let lane = group % TILE;
            first_entries[tile][lane] = first_entry.cast_signed();
            for (digit, &cell) in (0..).zip(cells) {
                digits[(bytes << (cell % 8)) + cell as usize / 8][tile].0[lane] = 3_i16.pow(digit);
            }
        }
        // A byte value's row is the sum of the rows of its lowest bit and of its other bits.
        accelerated!(|simd| for index in bytes..digits.len() {
            let value = index / bytes;
            let byte = index % bytes;
            let rest = value & (value - 1);
            let (one, other) = (
                digits[rest * bytes + byte],
                digits[(value ^ rest) * bytes + byte],
            );
            for (tile, sum) in digits[index].iter_mut().enumerate() {
                sum.0 = simd.add_shorts(one[tile].0, other[tile].0);
            }
        });
        Self {
            digits,
            first_entries,
        }
    }
}
