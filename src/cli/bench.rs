//! `anyply bench`: a fixed search of every game. The node count changes only when a search does.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde_json::json;

use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::io::output::say;
use crate::search::Limits;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

fn rate(nodes: u64, time: Duration) -> u64 {
    (nodes as f64 / time.as_secs_f64().max(1e-6)) as u64
}

pub fn run(only: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let specs: Vec<Spec> = match only {
        Some(spec) => vec![spec.clone()],
        None => games::all()
            .map(|entry| entry.name.parse())
            .collect::<Result<_>>()?,
    };
    let (mut total_nodes, mut total_time, mut rows) = (0, Duration::ZERO, Vec::new());
    for spec in specs {
        let mut engine = games::open(&spec)?;
        let limits = Limits::depth(games::find(&spec)?.bench_depth);
        let options = Options {
            own_book: false,
            ..Options::default()
        };
        let started = Instant::now();
        let nodes = engine.think(&limits, &options)?.nodes;
        let time = started.elapsed();
        (total_nodes, total_time) = (total_nodes + nodes, total_time + time);
        rows.push(json!({ "game": spec.to_string(), "nodes": nodes, "nps": rate(nodes, time) }));
        if !arguments.json {
            say(&format!(
                "{:<12}{nodes:>10} nodes{:>11} nps",
                spec.to_string(),
                rate(nodes, time)
            ));
        }
    }
    let nps = rate(total_nodes, total_time);
    if arguments.json {
        say(&json!({ "games": rows, "nodes": total_nodes, "nps": nps }).to_string());
    } else {
        say(&format!("{total_nodes} nodes {nps} nps"));
    }
    Ok(true)
}
