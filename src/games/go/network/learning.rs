//! What the trainer needs of Go.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use anyhow::{Result, ensure};

use super::NetworkEvaluator;
use crate::game::{Move, Notation, Rules};
use crate::games::go::rules::Go;
use crate::learn::data::{LabelledGame, Labels, SMALLEST_SHARE, hundredths};
use crate::learn::graph::{GraphGame, Judge, Network, Observation, Topology};
use crate::search::mcts::{Evaluator, improve};
use crate::search::{Budget, Job, Signals};

impl GraphGame for Go {
    fn boxed(&self) -> Box<dyn GraphGame> {
        Box::new(self.clone())
    }

    fn topology(&self) -> &Topology {
        self.graph().topology()
    }

    fn network(&self) -> Option<&Arc<Network>> {
        (!matches!(self.judge, Judge::HandWritten)).then(|| Go::network(self))
    }

    fn set_judge(&mut self, judge: Judge) {
        self.judge = judge;
    }

    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>> {
        let points = self.graph().size();
        ensure!(
            (game.plies.iter()).all(|(_, labels)| labels.ownership.len() == points),
            "a position lacks the ownership of the board's {points} points"
        );
        game.numbered(self)
    }

    fn suits(&self, game: &LabelledGame<u16>) -> bool {
        let mut position = self.clone();
        let points = self.graph().size();
        game.plies.iter().all(|&(played, ref labels)| {
            let is_sound = labels.ownership.len() == points
                && labels
                    .policy
                    .iter()
                    .all(|&(mv, _)| usize::from(mv) <= points)
                && position.legal_moves().contains(&Move(played));
            is_sound.then(|| position.make(Move(played))).is_some()
        })
    }

    fn observe_after(&self, plies: &[(u16, Labels<u16>)]) -> Observation {
        let mut game = self.clone();
        let mut seen = Observation::default();
        for &(point, _) in plies {
            game.make(Move(point));
        }
        game.observe(&mut seen);
        seen
    }

    fn labels(&self, visits: u32, seed: u64) -> Result<Labels> {
        ensure!(
            !matches!(self.judge, Judge::HandWritten),
            "Go's self-play needs a network"
        );
        let signals = Signals::default();
        let nodes = AtomicU64::new(0);
        let moves = self.legal_moves();
        let job = Job {
            seed,
            ..Job::plain(&moves, Budget::new(&signals, &nodes))
        };
        let evaluator = NetworkEvaluator::new(0)?;
        let (policy, value) =
            improve((self.puct(), &evaluator), &self.hurried(None), &job, visits)?;
        let likely = policy
            .into_iter()
            .filter(|&(_, share)| share >= SMALLEST_SHARE);
        let for_mover = |owner: f32| hundredths(self.sign() as f32 * owner);
        Ok(Labels {
            policy: likely
                .map(|(mv, share)| (self.move_name(mv), share))
                .collect(),
            value: value.chances,
            score: value.lead,
            ownership: evaluator.ownership().into_iter().map(for_mover).collect(),
        })
    }

    fn final_labels(&self) -> Labels {
        let dead = self.dead_by_rule();
        let lead = self.margin().unwrap_or(0.0) as f32;
        let areas = self.board.without(|head| dead.contains(&head)).areas();
        let for_mover = |&area: &i32| hundredths((self.sign() * area) as f32);
        Labels {
            policy: Vec::new(),
            value: f32::from(lead > 0.0) + f32::from(lead == 0.0) / 2.0,
            score: lead,
            ownership: areas[1..].iter().map(for_mover).collect(),
        }
    }
}
