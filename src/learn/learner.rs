//! What the engine and self-play need of a game that has a learned evaluation, of either kind.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::data::Labels;
use super::graph::{GraphGame, Network};
use super::katago;
use super::nnue::{Features, Nnue, NnueGame};
use crate::game::Notation;
use crate::io::provenance::Digest;

/// The evaluation that a user asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Evaluation {
    /// The embedded weights where the game has them, and otherwise the hand-written evaluation.
    #[default]
    BuiltIn,
    HandWritten,
    File(PathBuf),
}

impl From<&str> for Evaluation {
    fn from(text: &str) -> Self {
        match text {
            "" | "<empty>" => Self::BuiltIn,
            _ if text.eq_ignore_ascii_case("none") => Self::HandWritten,
            _ => Self::File(text.into()),
        }
    }
}

/// The weights that a game evaluates with.
#[derive(Clone)]
pub enum Learned {
    /// The hand-written evaluation.
    None,
    Nnue(Arc<Nnue>),
    Graph(Arc<Network>),
    /// The game's embedded graph network, which is decoded only when it is first needed.
    Deferred(fn() -> Arc<Network>),
    KataGo(Arc<katago::Network>),
}

impl Learned {
    pub fn network(&self) -> Option<Arc<Network>> {
        match self {
            Self::Graph(network) => Some(network.clone()),
            Self::Deferred(decode) => Some(decode()),
            Self::None | Self::Nnue(_) | Self::KataGo(_) => None,
        }
    }

    pub fn nnue(&self) -> Option<Arc<Nnue>> {
        match self {
            Self::Nnue(nnue) => Some(nnue.clone()),
            _ => None,
        }
    }

    /// The name that a network of KataGo's gives itself.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::KataGo(network) => Some(&network.name),
            _ => None,
        }
    }

    /// Runs store this digest to notice other weights, so it must not change between releases.
    pub fn digest(&self) -> Digest {
        if let Self::KataGo(network) = self {
            return network.digest.clone();
        }
        match self.network() {
            Some(network) => Digest::of(&Some(network.weights())),
            None => Digest::of(&self.nnue().as_deref()),
        }
    }
}

/// A copy of a position, through which a model reads the games that start there.
pub enum Encoder {
    Nnue(Box<dyn NnueGame>),
    Graph(Box<dyn GraphGame>),
}

/// Opens the start position that a spec names, if its game has a learned evaluation.
pub type Opener = fn(&str) -> Result<Option<Encoder>>;

/// How a game wants its self-play to go.
pub struct SelfPlay {
    /// The default effort for a move.
    pub nodes: u64,
    /// Whether most games are cut short once the winner is clear.
    pub stops_when_decided: bool,
    /// Whether an exploring move is the best of a few random ones by the static evaluation.
    pub screens_random_moves: bool,
    /// Whether the last positions of a game that is won by points get exact labels from the solver.
    pub solves_endings: bool,
    pub teacher: TeacherProtocol,
}

/// How an outside engine is asked for labels.
#[derive(PartialEq, Eq)]
pub enum TeacherProtocol {
    /// A search, which gives a best move and a score.
    Uci,
    /// KataGo's `kata-raw-nn` over GTP, which lists its outputs in the order of these points.
    RawNetwork { points: Vec<String> },
}

impl Default for SelfPlay {
    fn default() -> Self {
        Self {
            nodes: 2000,
            stops_when_decided: false,
            screens_random_moves: true,
            solves_endings: false,
            teacher: TeacherProtocol::Uci,
        }
    }
}

pub trait Learner {
    /// The rules that weights are tied to. None if the same weights play under all rules.
    fn rules(&self) -> Option<String>;

    fn load(&self, evaluation: &Evaluation) -> Result<Learned>;

    /// Refuses weights that were loaded for another board of this game, and cannot play this one.
    fn check(&self, _learned: &Learned) -> Result<()> {
        Ok(())
    }

    fn set_learned(&mut self, learned: &Learned);

    fn encoder(&self) -> Encoder;

    fn self_play(&self) -> SelfPlay;

    /// This position's labels, if the game's own search tells more than a best move and a score.
    fn search_labels(&self, _nodes: u64, _seed: u64) -> Result<Option<Labels>> {
        Ok(None)
    }

    /// The labels of a finished game, if earlier positions should learn from them.
    fn final_labels(&self) -> Option<Labels> {
        None
    }
}

impl<G: Features + Notation> Learner for G {
    fn rules(&self) -> Option<String> {
        Some(self.feature_set().rules)
    }

    fn load(&self, evaluation: &Evaluation) -> Result<Learned> {
        let set = self.feature_set();
        let nnue = match evaluation {
            Evaluation::BuiltIn => (self.embedded().iter())
                .find_map(|weights| weights.decoded(&set).transpose())
                .transpose()?,
            Evaluation::HandWritten => None,
            Evaluation::File(path) => {
                Some(Arc::new(Nnue::read(path, &set, &self.feature_set_v1())?))
            }
        };
        Ok(nnue.map_or(Learned::None, Learned::Nnue))
    }

    fn set_learned(&mut self, learned: &Learned) {
        self.set_nnue(learned.nnue());
    }

    fn encoder(&self) -> Encoder {
        Encoder::Nnue(Box::new(self.clone()))
    }

    fn self_play(&self) -> SelfPlay {
        SelfPlay {
            solves_endings: true,
            ..SelfPlay::default()
        }
    }
}
