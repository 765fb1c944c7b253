//! How a Go record writes the points of its board.

use anyhow::{Context, Result, bail, ensure};

use crate::engine::{Engine, GoBoard};
use crate::game::PASS;
use crate::io::input::quoted;
use crate::record::GameTree;

/// Our own root property: the game spec, where `SZ`, `KM` and `RU` do not say it all.
pub(super) const GAME: &str = "XG";
const FILES: &str = "abcdefghjklmnopqrstuvwxyz";

/// How a record writes its points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Points {
    /// As two letters, on a grid of this width and height.
    Grid(usize, usize),
    Named,
}

impl Points {
    pub fn on_board(engine: &dyn Engine) -> Self {
        let grid = engine.go_board().and_then(GoBoard::dimensions);
        grid.map_or(Self::Named, |(width, height)| Self::Grid(width, height))
    }

    pub(super) fn of(tree: &GameTree) -> Result<Self> {
        let Some(size) = tree.info("SZ") else {
            return Ok(if tree.root().has(GAME) {
                Self::Named
            } else {
                Self::Grid(19, 19)
            });
        };
        let (width, height) = size.split_once(':').unwrap_or((&size, &size));
        match [width, height].map(|side| side.trim().parse()) {
            [Ok(width @ 1..=25), Ok(height @ 1..=25)] => Ok(Self::Grid(width, height)),
            _ => bail!("the board size {} is not from 1 to 25", quoted(&size)),
        }
    }

    /// The names of one point, or of the rectangle between two.
    pub(super) fn read(self, value: &str) -> Result<Vec<String>> {
        let Self::Grid(width, height) = self else {
            return Ok(vec![value.to_owned()]);
        };
        let corner = |text: &str| match *text.to_ascii_lowercase().as_bytes() {
            [x @ b'a'..=b'z', y @ b'a'..=b'z'] => Some([x, y].map(|at| usize::from(at - b'a')))
                .filter(|&[x, y]| x < width && y < height),
            // Some programs write the names of GTP.
            [file, b'1'..=b'9', ..] => {
                let row = height.checked_sub(text.get(1..)?.parse().ok()?)?;
                Some([FILES[..width].find(char::from(file))?, row])
            }
            _ => None,
        };
        let (first, last) = value.split_once(':').unwrap_or((value, value));
        let ([x, y], [u, v]) = corner(first)
            .zip(corner(last))
            .with_context(|| format!("{} is not on the {width}x{height} board", quoted(value)))?;
        let row = |row: usize| {
            let files = FILES[x.min(u)..=x.max(u)].chars();
            files.map(move |file| format!("{file}{}", height - row))
        };
        Ok((y.min(v)..=y.max(v)).flat_map(row).collect())
    }

    pub(super) fn read_move(self, value: &str) -> Result<String> {
        if value.is_empty() || (value == "tt" && matches!(self, Self::Grid(..=19, ..=19))) {
            return Ok(PASS.to_owned());
        }
        let mut points = self.read(value)?;
        ensure!(points.len() == 1, "{} is not one point", quoted(value));
        Ok(points.remove(0))
    }

    /// The value for a point or a pass that the game has accepted.
    pub(super) fn write(self, name: &str) -> String {
        let coordinates = |height: usize| {
            let (file, rank) = name.split_at_checked(1)?;
            let row = height.checked_sub(rank.parse().ok()?)?;
            let column = FILES.find(&file.to_ascii_lowercase())?;
            Some([column, row].map(|at| char::from(b'a' + at as u8)))
        };
        match self {
            _ if name.eq_ignore_ascii_case(PASS) => String::new(),
            Self::Grid(_, height) => coordinates(height).into_iter().flatten().collect(),
            Self::Named => name.to_owned(),
        }
    }
}
