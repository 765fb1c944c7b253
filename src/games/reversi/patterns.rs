//! The groups of cells whose every colouring has a learned weight: lines, edges and corners.

use super::discs::Discs;
use super::geometry::{Geometry, Point, Shape};
use crate::learn::STAGES;
use crate::platform::bits::Word;

/// With more cells a colouring's number would not fit 16 bits.
const MOST_CELLS: usize = 10;
/// A longer line is read as two pieces of `LINE_PIECE` cells, one from each end.
const LONGEST_LINE: usize = 9;
const LINE_PIECE: usize = 8;
const SHORTEST_LINE: usize = 5;
/// Groups are numbered this many at a time.
pub const LANES: usize = 16;
/// No board has more groups.
pub const MOST_GROUPS: usize = 6 * LANES;

/// The stage for each number of empty cells. The first sixth of a game, which varies little, has
/// no stage of its own.
pub fn stages(shape: Shape) -> Vec<u8> {
    let cells = shape.cell_count() as usize;
    (0..=cells)
        .map(|empty| (empty * STAGES * 6 / (cells * 5)).min(STAGES - 1) as u8)
        .collect()
}

/// The groups at the corner (0, 0). The board's symmetries give the others.
fn templates(shape: Shape) -> Vec<Vec<Point>> {
    let edge: Vec<Point> = shape.row(0).collect();
    let (last, slant) = (edge.len() as i32 - 1, i32::from(shape.is_hexagon()));
    let block = |files: i32, ranks: i32| -> Vec<Point> {
        (0..ranks)
            .flat_map(|rank| (0..files).map(move |file| (file, rank)))
            .collect()
    };
    let mut groups = vec![block(3, 3)];
    // An edge, with the two inner cells that touch its corners.
    groups.push([&[(1, 1)], &edge[..], &[(last - 1 + slant, 1)]].concat());
    groups.push(block(5, 2));
    let line = |(file, rank): Point, (right, down): Point| -> Vec<Point> {
        let points = (0..).map(|step| (file + step * right, rank + step * down));
        points.take_while(|&point| shape.contains(point)).collect()
    };
    let mut lines: Vec<_> = (1..(shape.span() + 1) / 2)
        .map(|rank| line((0, rank), (1, 0)))
        .collect();
    if !shape.is_hexagon() {
        lines.extend((0..shape.span()).map(|file| line((file, 0), (1, 1))));
    }
    for mut line in lines.into_iter().filter(|line| line.len() >= SHORTEST_LINE) {
        if line.len() > LONGEST_LINE {
            line.truncate(LINE_PIECE);
        }
        groups.push(line);
    }
    for group in &mut groups {
        group.retain(|&point| shape.contains(point));
        group.truncate(MOST_CELLS);
    }
    groups
}

/// The numbers of `LANES` groups. A colouring's number has a digit of base 3 for each cell.
struct Lanes {
    /// For each byte of a bitboard and each value of it, what those discs add to the numbers.
    digits: Vec<[[u16; LANES]; 256]>,
    first_entries: [u32; LANES],
}

pub struct Patterns {
    lanes: Vec<Lanes>,
    groups: usize,
    pub entries: u32,
    /// The first entry of each table that a symmetry maps onto itself, and where its digits then go.
    reversible: Vec<(u32, Vec<usize>)>,
}

impl Patterns {
    pub fn new<W: Word>(geometry: &Geometry<W>) -> Self {
        let (mut groups, mut reversible, mut entries) = (Vec::new(), Vec::new(), 0);
        for template in templates(geometry.shape) {
            let cells: Vec<u32> = template
                .iter()
                .map(|&point| geometry.shape.cell(point))
                .collect();
            let mut sets = Vec::new();
            for symmetry in geometry.symmetries() {
                let image: Vec<u32> = cells.iter().map(|&cell| symmetry[cell as usize]).collect();
                let places: Option<Vec<usize>> = (image.iter())
                    .map(|cell| cells.iter().position(|known| known == cell))
                    .collect();
                if let Some(places) = places.filter(|_| image != cells)
                    && reversible.last().is_none_or(|&(first, _)| first != entries)
                {
                    reversible.push((entries, places));
                }
                let set = image.iter().fold(W::ZERO, |set, &cell| set | W::bit(cell));
                if !sets.contains(&set) {
                    sets.push(set);
                    groups.push((entries, image));
                }
            }
            entries += 3_u32.pow(cells.len() as u32);
        }
        Self {
            lanes: groups.chunks(LANES).map(Lanes::new::<W>).collect(),
            groups: groups.len(),
            entries,
            reversible,
        }
    }

    /// The pairs of entries that are mirror images of each other.
    pub fn twins(&self) -> Vec<(u32, u32)> {
        let mut twins = Vec::new();
        for (first, places) in &self.reversible {
            for number in 0..3_u32.pow(places.len() as u32) {
                let moved = |(digit, &place): (usize, &usize)| {
                    number / 3_u32.pow(digit as u32) % 3 * 3_u32.pow(place as u32)
                };
                let image: u32 = places.iter().enumerate().map(moved).sum();
                twins.extend((number < image).then_some((first + number, first + image)));
            }
        }
        twins
    }

    /// Writes the entry of each group, and gives their number.
    #[inline(always)]
    pub fn read<W: Word>(&self, discs: Discs<W>, entries: &mut [u32]) -> usize {
        for (lanes, entries) in self.lanes.iter().zip(entries.as_chunks_mut::<LANES>().0) {
            let (mut own, mut other) = ([0; LANES], [0; LANES]);
            for (byte, digits) in (0..).zip(&lanes.digits[..W::BITS as usize / 8]) {
                let of = |discs: W| &digits[usize::from((discs >> (8 * byte)).low() as u8)];
                let (own_digits, other_digits) = (of(discs.own), of(discs.other));
                for lane in 0..LANES {
                    own[lane] = u16::wrapping_add(own[lane], own_digits[lane]);
                    other[lane] = u16::wrapping_add(other[lane], other_digits[lane]);
                }
            }
            for lane in 0..LANES {
                let number = own[lane].wrapping_add(other[lane].wrapping_mul(2));
                entries[lane] = lanes.first_entries[lane].wrapping_add(number.into());
            }
        }
        self.groups
    }
}

impl Lanes {
    fn new<W: Word>(groups: &[(u32, Vec<u32>)]) -> Self {
        let mut lanes = Self {
            digits: vec![[[0; LANES]; 256]; W::BITS as usize / 8],
            first_entries: [0; LANES],
        };
        for (lane, (first_entry, cells)) in groups.iter().enumerate() {
            lanes.first_entries[lane] = *first_entry;
            for (digit, &cell) in (0..).zip(cells) {
                for byte in (0..256).filter(|byte| byte >> (cell % 8) & 1 != 0) {
                    lanes.digits[cell as usize / 8][byte][lane] += 3_u16.pow(digit);
                }
            }
        }
        lanes
    }
}
