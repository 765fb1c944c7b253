use std::ffi::OsString;

use anyhow::{Result, bail};

use crate::game::Spec;

#[derive(clap::Subcommand)]
pub enum Command {
    Match,
}

pub fn respell(arguments: Vec<OsString>) -> Vec<OsString> {
    arguments
}

pub fn run(_game: Option<&Spec>, _command: Command) -> Result<bool> {
    bail!("this command is not built yet")
}
