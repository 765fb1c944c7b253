//! `anyply gui`: the browser's board.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::weights::Weights;
use crate::arena::storing::records::load_collection;
use crate::game::Spec;
use crate::games;
use crate::gui::{GivenFile, Server};
use crate::io::output::{complain, say};

#[derive(clap::Args)]
pub struct Arguments {
    /// A record to open: PGN-style text, SGF, GGF, WTHOR or results. Several games are listed
    record: Option<PathBuf>,
    /// Which game of the record's file, from 1
    #[arg(long, value_name = "N", default_value_t = 1, requires = "record")]
    number: usize,
    /// The port; 0 for any that is free [default: 7878, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Listen on this address, such as 0.0.0.0 for a phone on the same network. The link then
    /// carries a secret [default: 127.0.0.1]
    #[arg(long, value_name = "ADDRESS")]
    host: Option<String>,
    /// Only print the link
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    weights: Weights,
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let mut server = Server::bind(arguments.host.as_deref(), arguments.port, game)?;
    if let Some(path) = &arguments.record {
        let usual = game.map_or_else(|| Ok(games::usual()), Spec::self_contained)?;
        let collection = load_collection(path, &usual)?;
        let name = path.file_name().unwrap_or_default().display().to_string();
        let open = || {
            // The list of a collection says which of its games are at fault.
            if collection.count() < 2 || arguments.number != 1 {
                collection.open(arguments.number, &usual)?;
            }
            GivenFile::new(name, &collection, arguments.number)
        };
        server.file = Some(open().with_context(|| path.display().to_string())?);
    }
    games::weights::choose_for_any(game, &arguments.weights.evaluation())?;
    let links = server.links()?;
    say(&links.join("\n"));
    if stderr().is_terminal() {
        complain("anyply is serving its board at that link. Ctrl-C ends it.");
    }
    if !arguments.no_open
        && let Err(error) = open::that_detached(&links[0])
    {
        complain(&format!(
            "cannot start a browser ({error}); open the link yourself"
        ));
    }
    server.serve()
}
