//! KataGo's JSON analysis protocol: a request on each line, and replies as the searches end.

mod fields;
mod game;
mod query;
mod queue;
mod reply;
mod worker;

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::katago::{self, Config};
use crate::engine::Options;
use crate::game::Spec;
use crate::games;
use crate::io::input::{Lines, quoted};
use crate::io::output::Outlet;
use fields::{Blame, Checked, Fields};
use query::Query;
use queue::Queue;
use worker::Worker;

/// What the protocol has no requests for.
pub struct Preferences {
    pub config: Config,
    /// For all searches together.
    pub hash_mib: usize,
    /// The name of the network's file.
    pub model: String,
    /// The name that the network gives itself.
    pub internal_name: String,
    /// Whether the end of the input also ends the searches.
    pub quits_without_waiting: bool,
}

pub struct Session {
    /// Queries change its size, komi and rules.
    spec: Spec,
    preferences: Preferences,
    workers: usize,
    /// Of each worker.
    options: Options,
    queue: Queue,
    /// How often `clear_cache` has come.
    clearings: AtomicU64,
    outlet: Outlet,
}

impl Session {
    pub fn new(spec: &Spec, preferences: Preferences, outlet: Outlet) -> Result<Self> {
        let spec = spec.self_contained()?.without("handicap");
        (game::board_of(games::open(&spec)?.as_ref())?.dimensions())
            .context("the analysis protocol needs a board of rows and columns")?;
        let config = &preferences.config;
        let workers = config.threads("numAnalysisThreads");
        Ok(Self {
            spec,
            workers,
            options: Options {
                hash_mib: (preferences.hash_mib / workers).max(1),
                ..Options::default()
            },
            queue: Queue::new(config.cores(), workers),
            preferences,
            clearings: AtomicU64::new(0),
            outlet,
        })
    }

    /// Answers requests until the last of `lines`.
    pub fn serve(&self, lines: Lines) -> Result<()> {
        thread::scope(|scope| {
            let started = (0..self.workers).try_for_each(|_| {
                thread::Builder::new()
                    .spawn_scoped(scope, || Worker::run(self))
                    .map(drop)
            });
            if started.is_ok() {
                self.read(lines);
            }
            if self.preferences.quits_without_waiting {
                self.queue.terminate(|_| true);
            }
            self.queue.close();
            started.context("cannot start a thread")
        })
    }

    fn read(&self, lines: Lines) {
        let mut warned = HashSet::new();
        for (_, line) in lines {
            match line.and_then(|line| request(&line)) {
                Err(error) => (self.outlet)(&reply::general_error(&format!("{error:#}"))),
                Ok((id, request)) => {
                    let outcome = match request.contains_key("action") {
                        true => self.act(request),
                        false => self.enqueue(&id, Fields(request), &mut warned),
                    };
                    if let Err(fault) = outcome {
                        (self.outlet)(&reply::error(&id, &fault));
                    }
                }
            }
        }
    }

    /// `warned` holds the warnings that are given only once.
    fn enqueue(
        &self,
        id: &str,
        mut fields: Fields,
        warned: &mut HashSet<[String; 2]>,
    ) -> Checked<()> {
        fields.0.remove("id");
        let (query, mut warnings) = Query::read(id, fields, &self.spec, &self.preferences.config)?;
        (warnings.ignored).retain(|note| warned.insert([note.field.clone(), note.text.clone()]));
        for warning in warnings.changed.iter().chain(&warnings.ignored) {
            (self.outlet)(&reply::warning(id, warning));
        }
        self.queue.add(query);
        Ok(())
    }

    /// The reply to an action is the request, with any answers added.
    fn act(&self, request: Map<String, Value>) -> Checked<()> {
        let mut fields = Fields(request.clone());
        let mut echo = Value::from(request);
        let mut dropped = Vec::new();
        match fields.required::<String>("action")?.as_str() {
            "query_version" => {
                echo["version"] = json!(katago::VERSION);
                echo["git_hash"] = json!("<omitted>");
                echo["engine"] = json!(concat!("anyply ", env!("CARGO_PKG_VERSION")));
            }
            "query_models" => {
                let Preferences {
                    model,
                    internal_name,
                    ..
                } = &self.preferences;
                echo["models"] = json!([{ "name": model, "internalName": internal_name, "usesHumanSLProfile": false }]);
            }
            "clear_cache" => drop(self.clearings.fetch_add(1, Relaxed)),
            action @ ("terminate" | "terminate_all") => {
                let id = (action == "terminate").then(|| fields.required::<String>("terminateId"));
                let id = id.transpose()?;
                let turns = fields.optional::<HashSet<usize>>("turnNumbers")?;
                dropped = self.queue.terminate(|task| {
                    id.as_ref().is_none_or(|id| *id == task.query.id)
                        && turns
                            .as_ref()
                            .is_none_or(|turns| turns.contains(&task.turn))
                });
            }
            other => {
                let known = "query_version, query_models, clear_cache, terminate or terminate_all";
                return Err(format!("expected {known}, not {}", quoted(other))).blame("action");
            }
        }
        (self.outlet)(&echo.to_string());
        dropped
            .iter()
            .for_each(|task| (self.outlet)(&reply::no_results(task)));
        Ok(())
    }
}

/// A line's id and all its fields.
fn request(line: &str) -> Result<(String, Map<String, Value>)> {
    let fields: Map<String, Value> = serde_json::from_str(line)
        .with_context(|| format!("expected a JSON object on one line, not {}", quoted(line)))?;
    let id = fields.get("id").and_then(Value::as_str);
    Ok((
        id.context("a request needs a string as its id")?.to_owned(),
        fields,
    ))
}
