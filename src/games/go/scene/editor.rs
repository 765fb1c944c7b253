//! Putting stones on the board and taking them off, outside the rules.

use anyhow::Result;

use super::super::board::Stone;
use super::super::rules::Go;
use super::colour_of;
use super::layout::{BoardLayout, Site};
use crate::scene::{Change, Editing, Editor, Shape, Stock, Target, Tool, Viewpoint};

impl Editing for Go {
    fn editor(&self) -> Option<Editor> {
        Some(Editor {
            other: Some("Erase"),
            turns: true,
            stock: self.counts_territory().then(|| Stock {
                label: "Prisoners",
                counts: self.prisoners.map(|count| count as u16),
            }),
            hint: "Click a point to put a stone there, and again to take it off.",
        })
    }

    fn places(&self, tool: Tool, viewpoint: &Viewpoint) -> Vec<Target> {
        let layout = BoardLayout::new(self.graph(), viewpoint);
        let place = |site: &Site| {
            let ghost = tool.leaves(self.owner(site.point)).map(|side| {
                Shape::disc(
                    colour_of(Stone::of(side).sign() as f32),
                    site.at,
                    site.radius,
                )
                .faded(0.6)
            });
            let name = self.graph().name(site.point);
            let area = layout.area(&self.board, site);
            Target::new(name, site.at, area, Vec::from_iter(ghost))
        };
        layout.sites.iter().map(place).collect()
    }

    fn changed(&self, change: &Change) -> Result<Self> {
        match change {
            Change::Put(tool, name) => {
                let point = self.point_named(name)?;
                let stone = tool
                    .leaves(self.owner(point))
                    .map_or(Stone::Empty, Stone::of);
                self.set_up(&[(point, stone)], self.side)
            }
            Change::Clear => {
                let bare = Vec::from_iter(self.graph().points().map(|at| (at, Stone::Empty)));
                self.set_up(&bare, self.side)
            }
            Change::Turn(side) => self.set_up(&[], *side),
            Change::Stock(counts) => Ok(Self {
                prisoners: counts.map(i32::from),
                ..self.clone()
            }),
        }
    }
}
