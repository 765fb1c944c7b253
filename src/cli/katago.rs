//! KataGo's command line, so that a GUI needs only the path of the program changed.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::resources;
use super::weights::Weights;
use crate::io::output::complain;
use crate::protocol::katago::{Config, Protocol, config_file};

/// The flags that KataGo spells with one dash.
const FLAGS: [&str; 7] = [
    "-model",
    "-config",
    "-override-config",
    "-override-version",
    "-human-model",
    "-analysis-threads",
    "-quit-without-waiting",
];

/// The program's arguments, in which those of `gtp` and `analysis` may be KataGo's.
pub fn respell(mut arguments: Vec<OsString>) -> Vec<OsString> {
    // Only `--game` and its value can come before the command.
    let command = (arguments.iter().take(4)).position(|word| word == "gtp" || word == "analysis");
    for word in arguments.iter_mut().skip(command.unwrap_or(usize::MAX)) {
        if let Some(flag) = FLAGS.iter().find(|&flag| word == flag) {
            *word = format!("-{flag}").into();
        }
    }
    arguments
}

#[derive(clap::Args)]
pub struct KataGoFlags {
    /// The same as --weights. As in KataGo, this flag and those after it may have one dash
    #[arg(long, value_name = "FILE", conflicts_with = "weights")]
    model: Option<String>,
    /// One of KataGo's config files; a later one overrides an earlier one
    #[arg(long, value_name = "FILE")]
    config: Vec<PathBuf>,
    /// Settings that override the config files
    #[arg(long, value_name = "KEY=VALUE,...")]
    override_config: Vec<String>,
    /// Ignored
    #[arg(long, value_name = "FILE")]
    human_model: Option<PathBuf>,
}

impl KataGoFlags {
    /// Whether the caller takes this program for KataGo.
    pub fn are_used(&self) -> bool {
        self.model.is_some() || !self.config.is_empty()
    }

    pub fn weights(&self, own: &Weights) -> Weights {
        Weights {
            weights: self.model.clone().or(own.weights.clone()),
        }
    }

    /// Reads the settings, and names on stderr those that have no meaning here.
    pub fn config(&self, protocol: Protocol) -> Result<Config> {
        let mut config = Config::new(protocol, resources::all_cores());
        let mut ignored = BTreeSet::new();
        let mut take = |settings: Vec<config_file::Setting>| {
            for (key, value) in settings {
                if !config.set(&key, &value)? {
                    // KaTrain would show a line with logErrorsAndWarnings in it as an error.
                    ignored.insert(if key.starts_with("log") {
                        "log*".to_owned()
                    } else {
                        key
                    });
                }
            }
            anyhow::Ok(())
        };
        for path in &self.config {
            take(config_file::read(path)?).with_context(|| path.display().to_string())?;
        }
        for list in &self.override_config {
            config_file::overrides(list)
                .and_then(&mut take)
                .context("-override-config")?;
        }
        ignored.extend(self.human_model.as_ref().map(|_| "-human-model".to_owned()));
        if !ignored.is_empty() {
            let names = Vec::from_iter(ignored).join(", ");
            complain(&format!("These settings have no effect in anyply: {names}"));
        }
        Ok(config)
    }
}
