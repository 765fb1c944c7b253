//! What self-play and the trainer need of Go.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use anyhow::{Result, ensure};

use super::opinion::Opinion;
use super::{BUILT_IN, NAME, NetworkEvaluator};
use crate::game::{Move, Notation, Rules};
use crate::games::go::katago::{Symmetry, check_board};
use crate::games::go::rules::Go;
use crate::learn::data::{Labels, SMALLEST_SHARE, hundredths};
use crate::learn::graph::{GraphGame, Network, Observation, Topology, Weights};
use crate::learn::{Encoder, Evaluation, Learned, Learner, SelfPlay, TeacherProtocol, katago};
use crate::search::mcts::{Evaluator, Value, improve};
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

impl Go {
    fn labels(&self, policy: Vec<(Move, f32)>, value: Value, owners: &[f32]) -> Labels {
        let likely = (policy.into_iter()).filter(|&(_, share)| share >= SMALLEST_SHARE);
        Labels {
            policy: likely
                .map(|(mv, share)| (self.move_name(mv), share))
                .collect(),
            value: value.chances.min(1.0),
            score: value.lead,
            ownership: owners.iter().copied().map(hundredths).collect(),
        }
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
            Evaluation::File(path) => match katago::Network::open(path)? {
                Some(network) => {
                    check_board(self.graph())?;
                    Learned::KataGo(Arc::new(network))
                }
                None => Learned::Graph(Arc::new(Network::new(Weights::read(NAME, path)?))),
            },
        })
    }

    fn check(&self, learned: &Learned) -> Result<()> {
        match learned {
            Learned::KataGo(_) => check_board(self.graph()),
            _ => Ok(()),
        }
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
        if visits == 1 && self.katago().is_some() {
            // A symmetry of its own for each position lets the teacher's biases average out.
            let opinion = Opinion::of(self, Symmetry(seed as u8 % 8), &|| false);
            return Ok(Some(self.labels(
                opinion.priors,
                opinion.value,
                &opinion.owners,
            )));
        }
        let signals = Signals::default();
        let nodes = AtomicU64::new(0);
        let moves = self.legal_moves();
        let job = Job {
            seed,
            ..Job::plain(&moves, Budget::new(&signals, &nodes))
        };
        let evaluator = NetworkEvaluator::new(self, 0)?;
        let (policy, value) = improve(
            (self.puct(), &evaluator),
            &self.hurried(None),
            &job,
            visits as u32,
        )?;
        let for_mover = |owner: f32| self.sign() as f32 * owner;
        let owners = Vec::from_iter(evaluator.ownership().into_iter().map(for_mover));
        Ok(Some(self.labels(policy, value, &owners)))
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
