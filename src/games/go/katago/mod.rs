//! Go as KataGo's networks see it, and what their outputs mean.

mod areas;
mod inputs;
mod ladders;

#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use super::board::Stone;
use super::graph::{Graph, Point};
use super::rules::Go;
use crate::engine::RawOutputs;
use crate::learn::katago::{Logits, Outputs};

/// Refuses a board that the networks have never seen.
pub fn check_board(graph: &Graph) -> Result<()> {
    let is_plain =
        |(width, height): (usize, usize)| width.min(height) >= 2 && graph.seams.is_empty();
    ensure!(
        graph.grid.is_some_and(is_plain),
        "KataGo's networks play only on plain grids of at least 2x2, with no sides joined; \
         the built-in network plays on any board"
    );
    Ok(())
}

/// One of the ways to lay a grid before the network. As in KataGo, bit 0 flips the rows, bit 1 the
/// columns, and bit 2 then transposes a square board.
#[derive(Clone, Copy)]
pub struct Symmetry(pub u8);

impl Symmetry {
    /// Where the network sees `point`.
    fn place(self, graph: &Graph, point: Point) -> usize {
        let (width, height) = graph.grid.unwrap_or((1, 1));
        let index = usize::from(point - 1);
        let flipped = |bit: u8, at: usize, side: usize| match self.0 & bit {
            0 => at,
            _ => side - 1 - at,
        };
        let x = flipped(2, index % width, width);
        let y = flipped(1, index / width, height);
        match self.0 & 4 != 0 && width == height {
            true => x * width + y,
            false => y * width + x,
        }
    }
}

impl Go {
    /// `optimism` is the share of the optimistic policy, from 0 to 1.
    pub fn katago_outputs(
        &self,
        outputs: &Outputs,
        symmetry: Symmetry,
        optimism: f32,
    ) -> RawOutputs {
        let graph = self.graph();
        let blend = |[usual, optimistic]: Logits| usual + optimism * (optimistic - usual);
        let logit = |point: Point| {
            let is_legal = self.board.stone(point) == Stone::Empty && self.ban(point).is_none();
            // KataGo's rules never allow such a move, so its logit means nothing.
            is_legal.then(|| match self.is_lone_suicide(point) {
                true => f32::NEG_INFINITY,
                false => blend(outputs.policy[symmetry.place(graph, point)]),
            })
        };
        let mut policy = Vec::from_iter(graph.points().map(logit));
        let mut pass = blend(outputs.pass);
        softmax(&mut Vec::from_iter(
            policy.iter_mut().flatten().chain([&mut pass]),
        ));

        let mut outcome = outputs.outcome;
        // With superko, only a count of territory can leave a game of KataGo's without a result.
        if !self.counts_territory() {
            outcome[2] = f32::NEG_INFINITY;
        }
        softmax(&mut outcome.each_mut());
        let [win, loss, no_result] = outcome;
        let owner = |point: Point| outputs.owners[symmetry.place(graph, point)].tanh();
        RawOutputs {
            policy,
            pass,
            win,
            loss,
            no_result,
            lead: outputs.lead * (1.0 - no_result),
            score_mean: outputs.score_mean * (1.0 - no_result),
            score_deviation: outputs.score_deviation,
            ownership: graph.points().map(owner).collect(),
        }
    }

    /// Whether a stone on this empty point would capture only itself.
    fn is_lone_suicide(&self, point: Point) -> bool {
        self.board.is_suicide(point, self.colour())
            && self.board.kinds_around(point) & self.colour() as u8 == 0
    }
}

fn softmax(logits: &mut [&mut f32]) {
    let top = logits.iter().fold(f32::MIN, |top, logit| top.max(**logit));
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        **logit = (**logit - top).exp();
        total += **logit;
    }
    logits.iter_mut().for_each(|share| **share /= total);
}
