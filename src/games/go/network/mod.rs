//! Go's strongest player: a network as the evaluator of a PUCT search.

mod cache;
mod ending;
mod evaluator;
mod features;
mod learning;
mod opinion;

use std::sync::{Arc, LazyLock};

use anyhow::Result;

use super::katago::check_board;
use super::rules::Go;
use crate::io::asset::{Asset, asset};
use crate::learn::graph::{Network, Weights};
use crate::learn::{Learned, katago};
use crate::search::mcts::{MonteCarlo, Puct};
use evaluator::NetworkEvaluator;
pub use evaluator::TUNABLES;

/// The game that files of weights name.
const NAME: &str = "go";

pub static NETWORK_FILE: Asset = asset!("go.network");

static BUILT_IN: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let weights = (NETWORK_FILE.bytes()).and_then(|bytes| Weights::decode(NAME, bytes));
    Arc::new(Network::new(
        weights.expect("the embedded network is whole"),
    ))
});

pub type NetworkSearch = MonteCarlo<Go, Puct, NetworkEvaluator>;

impl Go {
    /// The graph network that was loaded, or else the built-in one.
    fn network(&self) -> &Arc<Network> {
        match &self.learned {
            Learned::Graph(network) => network,
            _ => &BUILT_IN,
        }
    }

    /// KataGo's network, if one was loaded and can play this board.
    pub fn katago(&self) -> Option<&Arc<katago::Network>> {
        match &self.learned {
            Learned::KataGo(network) if check_board(self.graph()).is_ok() => Some(network),
            _ => None,
        }
    }

    fn puct(&self) -> Puct {
        Puct {
            large_gain: (self.graph().size() as f32).sqrt(),
        }
    }

    pub fn network_search(&self, bytes: usize) -> Result<NetworkSearch> {
        MonteCarlo::new(
            self.puct(),
            NetworkEvaluator::new(self, bytes / 8)?,
            bytes / 8 * 7,
        )
    }
}
