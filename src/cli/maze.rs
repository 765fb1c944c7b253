use anyhow::{Result, bail};

use crate::game::Spec;

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_game: Option<&Spec>, _arguments: &Arguments) -> Result<bool> {
    bail!("this command is not built yet")
}
