//! `anyply games`: the registry, for people and for scripts.

use anyhow::Result;
use serde_json::Value;

use crate::game::{Parameter, Spec};
use crate::games::{self, Entry};
use crate::io::output::say;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(only: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let entries = match only {
        Some(spec) => vec![games::find(spec)?],
        None => games::all().collect(),
    };
    if arguments.json {
        say(&Value::from_iter(entries.into_iter().map(Entry::json)).to_string());
    } else {
        say(&entries
            .into_iter()
            .map(as_text)
            .collect::<Vec<_>>()
            .join("\n\n"));
    }
    Ok(true)
}

fn as_text(entry: &Entry) -> String {
    let mut lines = vec![format!("{}: {}", entry.name, entry.summary)];
    for Parameter {
        name,
        kind,
        default,
        help,
    } in entry.parameters
    {
        lines.push(format!(
            "  {:<20}{help} ({})",
            format!("{name}={default}"),
            kind.describe()
        ));
    }
    lines.push(format!("  for example {}", entry.examples.join("  ")));
    lines.join("\n")
}
