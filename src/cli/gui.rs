//! `anyply gui`: the browser's board.

use std::io::{IsTerminal, stderr};

use anyhow::Result;

use crate::game::Spec;
use crate::gui::Server;
use crate::io::output::{complain, say};

#[derive(clap::Args)]
pub struct Arguments {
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
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let server = Server::bind(arguments.host.as_deref(), arguments.port, game)?;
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
