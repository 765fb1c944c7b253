//! Rectangular grids, with any sides joined or twisted.

use anyhow::{Result, anyhow, ensure};
use nom::character::complete::{char, one_of};
use nom::combinator::all_consuming;
use nom::multi::separated_list0;
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use super::{Draft, Point};
use crate::io::input::quoted;

/// Two sides of a grid that are sewn together.
#[derive(PartialEq, Eq)]
pub struct Seam {
    pub sides: [char; 2],
    /// The linked points, in order along the first side.
    pub pairs: Vec<[Point; 2]>,
}

/// The letter of a column from 0 to 24. There is no `i`.
pub fn column_letter(column: usize) -> char {
    char::from(b'a' + column as u8 + u8::from(column >= 8))
}

/// The pairs of sides that a named board joins directly, and those that it joins with a twist.
fn seams(board: &str) -> (&str, &str) {
    match board {
        "cylinder" => ("E-W", ""),
        "mobius" => ("", "E-W"),
        "torus" => ("E-W+N-S", ""),
        "klein" => ("E-W", "N-S"),
        "projective" => ("", "E-W+N-S"),
        _ => ("", ""),
    }
}

fn side_pairs(input: &str) -> IResult<&str, Vec<(char, char)>> {
    let side = || one_of("NESWnesw").map(|side| side.to_ascii_uppercase());
    all_consuming(separated_list0(
        char('+'),
        separated_pair(side(), char('-'), side()),
    ))
    .parse(input)
}

/// A side's points, from the left or from the top.
fn side_points(side: char, (width, height): (usize, usize)) -> Vec<Point> {
    let (first, step, count) = match side {
        'N' => (1, 1, width),
        'S' => (1 + width * (height - 1), 1, width),
        'W' => (1, width, height),
        _ => (width, width, height),
    };
    (0..count)
        .map(|index| (first + index * step) as Point)
        .collect()
}

fn sew(draft: &mut Draft, size: (usize, usize), key: &str, text: &str) -> Result<()> {
    let (_, pairs) = side_pairs(text).map_err(|_| {
        anyhow!(
            "{key} cannot be {}; expected pairs of the sides N, E, S and W, as in E-W+N-S",
            quoted(text)
        )
    })?;
    for (one, other) in pairs {
        let (from, mut to) = (side_points(one, size), side_points(other, size));
        ensure!(
            from.len() == to.len(),
            "cannot {key} {one}-{other}: the sides have {} and {} points",
            from.len(),
            to.len()
        );
        if key == "twist" {
            to.reverse();
        }
        let seam = Seam {
            sides: [one, other],
            pairs: from.into_iter().zip(to).map(Into::into).collect(),
        };
        for &[from, to] in &seam.pairs {
            draft.link(from, to);
        }
        if seam.pairs.iter().any(|[from, to]| from != to) && !draft.seams.contains(&seam) {
            draft.seams.push(seam);
        }
    }
    Ok(())
}

pub(super) fn build(size: (usize, usize), board: &str, join: &str, twist: &str) -> Result<Draft> {
    let (width, height) = size;
    let mut draft = Draft::new();
    draft.grid = Some(size);
    for rank in (1..=height).rev() {
        for column in 0..width {
            let name = format!("{}{rank}", column_letter(column));
            let point = draft.point_at(&name, [column as f32, rank as f32 - 1.0])?;
            if column > 0 {
                draft.link(point, point - 1);
            }
            if rank < height {
                draft.link(point, point - width as Point);
            }
        }
    }
    for (join, twist) in [seams(board), (join, twist)] {
        sew(&mut draft, size, "join", join)?;
        sew(&mut draft, size, "twist", twist)?;
    }
    Ok(draft)
}
