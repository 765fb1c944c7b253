//! What self-play and the trainer need of Go.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use anyhow::{Result, ensure};

use super::{BUILT_IN, NAME, NetworkEvaluator};
use crate::game::{Move, Notation, Rules};
use crate::games::go::rules::Go;
use crate::learn::data::{Labels, SMALLEST_SHARE, hundredths};
use crate::learn::graph::{GraphGame, Network, Observation, Topology, Weights};
use crate::learn::{Encoder, Evaluation, Learned, Learner, SelfPlay, TeacherProtocol};
use crate::search::mcts::{Evaluator, improve};
use crate::search::{Budget, Job, Signals};

impl GraphGame for Go {
    fn name(&self) -> &'static str {
        NAME
    }

    fn topology(&self) -> &Topology {
        self.graph().topology()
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
}

impl Learner for Go {
    fn rules(&self) -> Option<String> {
        None
    }

    fn load(&self, evaluation: &Evaluation) -> Result<Learned> {
        Ok(match evaluation {
            Evaluation::BuiltIn => Learned::Deferred(|| BUILT_IN.clone()),
            Evaluation::HandWritten => Learned::None,
            Evaluation::File(path) => {
                Learned::Graph(Arc::new(Network::new(Weights::read(NAME, path)?)))
            }
        })
    }

    fn set_learned(&mut self, learned: &Learned) {
        self.learned = learned.clone();
    }

    fn encoder(&self) -> Encoder {
        Encoder::Graph(Box::new(self.clone()))
    }

    fn self_play(&self) -> SelfPlay {
        let points = self
            .graph()
            .points()
            .map(|point| self.move_name(Move(point)))
            .collect();
        SelfPlay {
            nodes: 50,
            // A game of Go goes on for long after it is decided.
            stops_when_decided: true,
            screens_random_moves: false,
            solves_endings: false,
            teacher: TeacherProtocol::RawNetwork { points },
        }
    }

    fn search_labels(&self, visits: u64, seed: u64) -> Result<Option<Labels>> {
        ensure!(
            !matches!(self.learned, Learned::None),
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
        let (policy, value) = improve(
            (self.puct(), &evaluator),
            &self.hurried(None),
            &job,
            visits as u32,
        )?;
        let likely = policy
            .into_iter()
            .filter(|&(_, share)| share >= SMALLEST_SHARE);
        let for_mover = |owner: f32| hundredths(self.sign() as f32 * owner);
        Ok(Some(Labels {
            policy: likely
                .map(|(mv, share)| (self.move_name(mv), share))
                .collect(),
            value: value.chances,
            score: value.lead,
            ownership: evaluator.ownership().into_iter().map(for_mover).collect(),
        }))
    }

    fn final_labels(&self) -> Option<Labels> {
        let dead = self.dead_by_rule();
        let lead = self.margin().unwrap_or(0.0) as f32;
        let areas = self.board.without(|head| dead.contains(&head)).areas();
        let for_mover = |&area: &i32| hundredths((self.sign() * area) as f32);
        Some(Labels {
            policy: Vec::new(),
            value: f32::from(lead > 0.0) + f32::from(lead == 0.0) / 2.0,
            score: lead,
            ownership: areas[1..].iter().map(for_mover).collect(),
        })
    }
}
