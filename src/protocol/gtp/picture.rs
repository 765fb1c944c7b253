//! A rectangular board as GoGui wants it, read off the fen.

use anyhow::{Result, ensure};

use crate::engine::Engine;
use crate::game::{Spec, rows};

/// Rows of `X`, `O` and `.`, the highest rank first.
pub struct Picture(Vec<String>);

impl Picture {
    pub fn of(spec: &Spec, engine: &dyn Engine) -> Result<Self> {
        let fen = engine.fen();
        let rows = fen.split(' ').next().unwrap_or_default().split('/');
        let run = |(points, owner): (u16, rows::Owner)| {
            owner
                .map_or(".", |side| ["X", "O"][side.index()])
                .repeat(points.into())
        };
        let row = |text: &str| rows::runs(text).into_iter().flatten().map(run).collect();
        let mut rows: Vec<String> = rows.map(row).collect();
        ensure!(
            ["go", "othello", "connect4"].contains(&spec.name())
                && rows.iter().all(|row| row.len() == rows[0].len()),
            "the board is not a rectangle"
        );
        if spec.name() == "othello" {
            rows.reverse();
        }
        Ok(Self(rows))
    }

    pub fn width(&self) -> usize {
        self.0[0].len()
    }

    pub fn height(&self) -> usize {
        self.0.len()
    }

    /// The side of `square`.
    pub fn side(&self) -> usize {
        self.width().max(self.height())
    }

    /// GoGui fails on a board that is not square, but takes `?` for a point that is missing.
    pub fn square(&self) -> String {
        let side = self.side();
        let rows =
            std::iter::repeat_n("", side - self.height()).chain(self.0.iter().map(String::as_str));
        let rows: Vec<String> = rows.map(|row| format!("{row:?<side$}")).collect();
        rows.join("\n")
    }
}
