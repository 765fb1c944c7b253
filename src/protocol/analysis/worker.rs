//! A thread that takes positions from the queue, searches them and reports.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Session;
use super::fields::Remark;
use super::game::board_of;
use super::queue::{Grant, Task};
use super::reply::{self, Subject};
use crate::engine::{Engine, Event, Options};
use crate::game::Spec;
use crate::games;
use crate::protocol::katago::Figures;
use crate::search::{Limits, MAX_TIME, Reporting};

/// For a query that has no limit of any kind.
const USUAL_VISITS: u64 = 500;
/// Each so much of `wideRootNoise` gives one more move visits of its own.
const NOISE_FOR_A_LINE: f64 = 0.01;
const MOST_WIDE_LINES: usize = 10;

pub struct Worker<'a> {
    session: &'a Session,
    /// The engine of the last task, which keeps its tree and its cache. With it are its game, and
    /// how often `clear_cache` had come when it was opened.
    kept: Option<((Spec, u64), Box<dyn Engine>)>,
}

/// The reports on one position so far.
struct Progress {
    latest: Option<Figures>,
    /// When the next partial report is due, if one is.
    due: Option<Duration>,
}

impl<'a> Worker<'a> {
    pub fn run(session: &'a Session) {
        let mut worker = Self {
            session,
            kept: None,
        };
        while let Some((task, grant)) = session.queue.next() {
            let reply = worker.analyse(&task, grant).unwrap_or_else(|error| {
                let fault = Remark::new("analyzeTurns", format!("turn {}: {error:#}", task.turn));
                format!(
                    "{}\n{}",
                    reply::error(&task.query.id, &fault),
                    reply::no_results(&task)
                )
            });
            session.queue.finish(&task);
            (session.outlet)(&reply);
        }
    }

    fn engine(&mut self, spec: &Spec) -> Result<&mut dyn Engine> {
        let wanted = (spec.clone(), self.session.clearings.load(Relaxed));
        let kept = match self.kept.take().filter(|(kept, _)| *kept == wanted) {
            Some(kept) => kept,
            None => (wanted, games::open(spec)?),
        };
        Ok(self.kept.insert(kept).1.as_mut())
    }

    /// Prints the partial reports, and gives the final one.
    fn analyse(&mut self, task: &Task, mut grant: Grant) -> Result<String> {
        let started = Instant::now();
        let (session, query) = (self.session, &task.query);
        let engine = self.engine(&query.game.spec)?;
        query.game.set_up(engine, task.turn)?;
        let board = board_of(engine)?;
        let subject = Subject {
            task,
            view: query.config.perspective(engine.side_to_move()),
            raw: board.raw_outputs(0, 0.0),
        };
        let interval = query
            .first_report
            .into_iter()
            .chain(query.report_interval)
            .min();
        let interval = interval.unwrap_or(MAX_TIME);
        let asked = query.config.limits("");
        let mut limits = Limits {
            nodes: asked
                .nodes
                .or(asked.move_time.is_none().then_some(USUAL_VISITS - 1)),
            restrictions: query.restrictions.clone(),
            reporting: Some(Reporting {
                interval,
                lines: board.size() + 1,
            }),
            // This marks an analysis, in which no move is left out for being unwise.
            infinite: true,
            ..Limits::default()
        };
        let noise = query.config.number("wideRootNoise").unwrap_or(0.0);
        let mut options = Options {
            multi_pv: (1 + (noise / NOISE_FOR_A_LINE).ceil() as usize).min(MOST_WIDE_LINES),
            ownership: query.wants_ownership,
            seed: task.number,
            ..session.options.clone()
        };
        let progress = Mutex::new(Progress {
            latest: None,
            due: query.first_report,
        });
        let listener = |event: Event<'_>| {
            let Event::Info(info) = event else { return };
            let mut progress = progress.lock().unwrap_or_else(PoisonError::into_inner);
            progress.latest = Figures::of(info, subject.view, query.config.line_length());
            // The search keeps time by a clock of its own, so its report may seem a little early.
            let now = started.elapsed();
            if let Some(figures) = &progress.latest
                && progress.due.is_some_and(|due| now + interval / 4 >= due)
            {
                (session.outlet)(&subject.results(figures, true));
                progress.due = query.report_interval.map(|interval| now + interval);
            }
        };
        loop {
            options.threads = grant.threads;
            limits.move_time = asked
                .move_time
                .map(|time| time.saturating_sub(started.elapsed()));
            let verdict = engine.search(&limits, &options, &grant.signals, &listener)?;
            limits.nodes = limits
                .nodes
                .map(|nodes| nodes.saturating_sub(verdict.nodes));
            let is_interrupted = grant.signals.is_stopped() && limits.nodes != Some(0);
            match is_interrupted.then(|| session.queue.renew(task)).flatten() {
                Some(renewed) => grant = renewed,
                None => break,
            }
        }
        let progress = progress
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        let figures = progress.latest.context("the search gave no figures")?;
        Ok(subject.results(&figures, false))
    }
}
