//! The commands that search: moves, resignation and live analysis.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};

use super::Session;
use super::request::Request;
use crate::engine::{Options, Verdict};
use crate::game::{PASS, Side};
use crate::record::sgf::Step;
use crate::search::{Limits, Signals};

const USUAL_MOVE_TIME: Duration = Duration::from_secs(2);
/// Fewer playouts are no ground for giving up.
const PLAYOUTS_TO_RESIGN: u64 = 500;
const ANALYSED_MOVES: usize = 10;

impl Session {
    /// The chance of winning with a move, in hundredths of a percent.
    fn win_rate(&self, verdict: &Verdict, rank: usize) -> i32 {
        let score = verdict.variations[rank].score;
        (score.chances(self.game.engine.score_scale()) * 10_000.0).round() as i32
    }

    fn limits(&self, side: Side) -> Limits {
        let (move_time, nodes) = (self.preferences.move_time, self.preferences.nodes);
        let clock = self.clocks.limits(side);
        let is_open = clock.is_none() && nodes.is_none();
        Limits {
            move_time: move_time.or(is_open.then_some(USUAL_MOVE_TIME)),
            nodes,
            ..clock.unwrap_or_default()
        }
    }

    /// Searches for `side`, whose turn it becomes.
    pub(super) fn think(&mut self, side: Side) -> Result<Verdict> {
        let (started, limits) = (Instant::now(), self.limits(side));
        self.game.give_turn(side)?;
        let options = &self.preferences.options;
        let verdict = self.game.engine.think(&limits, options);
        self.clocks.charge(side, started.elapsed());
        verdict
    }

    pub(super) fn choice(verdict: &Verdict) -> &str {
        verdict.choice.first().map_or(PASS, String::as_str)
    }

    /// A handicap game looks hopeless at first, and a finished one is better counted.
    fn gives_up(&self, verdict: &Verdict) -> bool {
        self.game.is_go()
            && verdict.nodes >= PLAYOUTS_TO_RESIGN
            && Self::choice(verdict) != PASS
            && self.win_rate(verdict, 0) < i32::from(self.preferences.resign_percent) * 100
            && self.game.moves().len() * 2 >= self.game.engine.legal_moves().len()
    }

    /// Plays the move that was found, or resigns, and gives the reply.
    pub(super) fn act(
        &mut self,
        side: Side,
        verdict: &Verdict,
        may_resign: bool,
    ) -> Result<String> {
        if may_resign && self.gives_up(verdict) {
            return Ok("resign".to_owned());
        }
        let name = Self::choice(verdict);
        self.game.take(&[Step::Move(side, name.to_owned())])?;
        Ok(self.vertex(name))
    }

    /// The moves of a search in Leela Zero's format.
    fn analysis(&self, verdict: &Verdict) -> Option<String> {
        let entry = |rank: usize| {
            let moves = &verdict.variations[rank].moves;
            let (_, visits) = verdict
                .visits
                .iter()
                .find(|(name, count)| *name == moves[0] && *count > 0)?;
            Some(format!(
                "info move {} visits {visits} winrate {} order {rank} pv {}",
                self.vertex(&moves[0]),
                self.win_rate(verdict, rank),
                self.vertices(moves)
            ))
        };
        let entries: Vec<String> = (0..verdict.variations.len()).filter_map(entry).collect();
        (!entries.is_empty()).then(|| entries.join(" "))
    }

    /// Reads `[COLOUR] [interval] [CENTISECONDS]`.
    fn analysis_arguments(&self, request: &mut Request<'_>) -> Result<(Side, Duration)> {
        ensure!(self.game.is_go(), "only Go can be analysed");
        let side = match request.rest.starts_with(['b', 'w', 'B', 'W']) {
            true => request.colour()?,
            false => self.game.engine.side_to_move(),
        };
        request.rest = request.rest.trim_start_matches("interval").trim_start();
        let centiseconds: u32 = if request.rest.is_empty() {
            100
        } else {
            request.number()?
        };
        Ok((side, Duration::from_millis(10) * centiseconds.max(5)))
    }

    pub(super) fn generate_with_analysis(&mut self, request: &mut Request<'_>) -> Result<String> {
        let (side, _) = self.analysis_arguments(request)?;
        let verdict = self.think(side)?;
        let analysis = self.analysis(&verdict).unwrap_or_default();
        Ok(format!(
            "\n{analysis}\nplay {}",
            self.act(side, &verdict, true)?
        ))
    }

    /// Prints a reply that grows by a line at each interval, until `wait_for_input` returns.
    pub(super) fn analyse(
        &mut self,
        request: &mut Request<'_>,
        wait_for_input: impl FnOnce(),
    ) -> Result<()> {
        let (side, interval) = self.analysis_arguments(request)?;
        self.game.give_turn(side)?;
        let (signals, id, say) = (Signals::default(), request.id, self.outlet.clone());
        thread::scope(|scope| {
            let analyst = thread::Builder::new().spawn_scoped(scope, || {
                say(&format!("={id}"));
                if let Err(error) = self.keep_analysing(interval, &signals) {
                    say(&format!("error: {error:#}"));
                }
                say("");
            });
            let analyst = analyst.context("cannot start a thread")?;
            wait_for_input();
            signals.stop();
            analyst.join().map_err(|_| anyhow!("the analysis failed"))
        })?;
        self.game.restore()
    }

    /// Each search goes on with the tree of the one before.
    fn keep_analysing(&mut self, interval: Duration, signals: &Signals) -> Result<()> {
        let limits = Limits {
            move_time: Some(interval),
            ..Limits::default()
        };
        let options = Options {
            multi_pv: ANALYSED_MOVES,
            skill: Options::default().skill,
            ..self.preferences.options.clone()
        };
        while !signals.is_stopped() {
            let verdict = self
                .game
                .engine
                .search(&limits, &options, signals, &|_| {})?;
            if let Some(line) = self.analysis(&verdict) {
                (self.outlet)(&line);
            }
        }
        Ok(())
    }
}
