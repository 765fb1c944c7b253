//! `anyply render`: a position as SVG.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::arena::storing::records::load_collection;
use crate::engine::Engine;
use crate::game::Spec;
use crate::games;
use crate::io::{FileKind, output};
use crate::scene::Viewpoint;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  anyply render 4453 > board.svg
  anyply render --game quoridor e2 e8 e3h --show paths --out board.svg
  anyply render --record game.sgf --ply 50 --out board.svg")]
pub struct Arguments {
    /// A move list or a fen [default: the start]
    #[arg(value_name = "POSITION", conflicts_with = "record")]
    position: Vec<String>,
    /// Take the position from a record: PGN-style text, SGF, GGF, WTHOR or results
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Which game of the record's file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "record")]
    number: usize,
    /// The number of the record's moves to play [default: all]
    #[arg(long, value_name = "N", requires = "record")]
    ply: Option<usize>,
    /// Show the board from the other side
    #[arg(long)]
    flip: bool,
    /// Layers to add, such as paths, territory, distances or route
    #[arg(long, value_name = "LAYER", value_delimiter = ',')]
    show: Vec<String>,
    /// Turn a lattice in space by these degrees, sideways and forwards
    #[arg(long, value_name = "A,B", value_parser = Viewpoint::read_angles, allow_hyphen_values = true)]
    angles: Option<[i16; 2]>,
    /// The file to write [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Arguments {
    fn engine(&self, game: &Spec) -> Result<Box<dyn Engine>> {
        let Some(path) = &self.record else {
            let mut engine = games::open(game)?;
            engine.read_position(&self.position.join(" "))?;
            return Ok(engine);
        };
        let opened = (load_collection(path, game)?.open(self.number, game))
            .with_context(|| path.display().to_string())?;
        opened
            .game
            .notes
            .iter()
            .for_each(|note| output::complain(note));
        let last = opened.game.moves_before_start + opened.game.moves.len();
        let ply = self.ply.unwrap_or(last);
        ensure!(
            ply <= last,
            "--ply cannot be {ply}; this record has 0 to {last}"
        );
        opened.record.main_line(ply)?.engine_after(ply)
    }
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let document = arguments.engine(game)?.picture(Viewpoint {
        flip: arguments.flip,
        angles: arguments.angles,
        layers: arguments
            .show
            .iter()
            .map(|layer| layer.to_lowercase())
            .collect(),
        ..Viewpoint::default()
    })?;
    match &arguments.out {
        Some(path) => output::save(path, FileKind::Picture, document.as_bytes())?,
        None => output::say(document.trim_end()),
    }
    Ok(true)
}
