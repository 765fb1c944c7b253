//! Choosing where a board comes from: a file, inline edges, a named lattice or a grid.

use anyhow::{Result, ensure};

use super::lattice::{self, Lattice};
use super::{Graph, edges, graphml, grid};
use crate::game::Settings;

impl Graph {
    /// A grid of this width and height, with no sides joined.
    pub fn plain_grid(size: (usize, usize)) -> Result<Self> {
        grid::build(size, "grid", "", "")?.finish()
    }

    pub fn from_settings(settings: &Settings<'_>) -> Result<Self> {
        let refuse = |names: &[&str], source: &str| {
            names.iter().try_for_each(|name| {
                ensure!(
                    !settings.is_given(name),
                    "{name}= does not go with {source}"
                );
                Ok(())
            })
        };
        let (width, height) = settings.size("size");
        let size = (width as usize, height as usize);
        let given_size = settings.is_given("size").then_some(size);
        let board = settings.choice("board");
        let draft = if let Some(text) = settings.file_text()? {
            refuse(&["board", "join", "twist", "edges"], "a board file")?;
            if graphml::is_xml(&text) {
                refuse(&["size"], "GraphML")?;
                graphml::read(&text)?
            } else if Lattice::is_in(&text) {
                Lattice::read(&text)?.build(given_size)?
            } else {
                refuse(&["size"], "an edge list")?;
                edges::from_file(&text)?
            }
        } else if settings.is_given("edges") {
            refuse(&["board", "join", "twist", "size"], "edges=")?;
            edges::inline(settings.text("edges"))?
        } else if let Some(text) = lattice::named(&board) {
            refuse(&["join", "twist"], "a lattice")?;
            Lattice::read(text)?.build(given_size)?
        } else {
            grid::build(size, &board, settings.text("join"), settings.text("twist"))?
        };
        draft.finish()
    }
}
