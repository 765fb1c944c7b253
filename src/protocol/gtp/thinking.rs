//! The commands that search: moves and resignation.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::Session;
use crate::engine::Verdict;
use crate::game::{PASS, Side};
use crate::record::sgf::Step;
use crate::search::{Limits, Restriction};

const USUAL_MOVE_TIME: Duration = Duration::from_secs(2);
/// Fewer visits are no ground for giving up.
const VISITS_TO_RESIGN: u64 = 100;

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
        self.think_within(side, Vec::new())
    }

    pub(super) fn think_within(
        &mut self,
        side: Side,
        restrictions: Vec<Restriction>,
    ) -> Result<Verdict> {
        let (started, mut limits) = (Instant::now(), self.limits(side));
        limits.restrictions = restrictions;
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
            && verdict.nodes >= VISITS_TO_RESIGN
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
}
