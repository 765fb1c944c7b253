//! The flags of `anyply train` that shape a network and its run.

use anyhow::{Result, ensure};
use rand::SeedableRng;

use crate::game::{Random, Spec};
use crate::games;
use crate::io::provenance::Provenance;
use crate::learn::graph::{Shape, Weights};
use crate::learn::{BLOCK, Evaluation, MOST_CHANNELS, Run};
use crate::selfplay::{ModelRun, NetworkRun, boards};

const USUAL_SHAPE: Shape = Shape {
    blocks: 12,
    channels: 48,
};
/// Outside Go.
const USUAL_CHANNELS: usize = 128;
/// The optimiser's rate for a new network, and for one that has much to lose.
const RATES: (f32, f32) = (0.008, 0.002);

#[derive(clap::Args)]
#[group(id = "network")]
pub struct Arguments {
    /// Go: the boards of self-play, taken in turn, also beside --data [default: --game]
    #[arg(long, value_name = "SPEC", num_args = 1..)]
    mix: Vec<Spec>,
    /// Go: the blocks of a new network, with --from none [default: 12]
    #[arg(long, value_name = "N")]
    blocks: Option<usize>,
    /// Its channels: a multiple of 64, or in Go of 16 [default: 128, or 48 in Go]
    #[arg(long, value_name = "N")]
    channels: Option<usize>,
    /// Go: the learning rate at the start [default: 0.002, or 0.008 with --from none]
    #[arg(long, value_name = "RATE")]
    rate: Option<f32>,
}

fn given(value: Option<impl ToString>) -> String {
    value.map_or("the default".to_owned(), |value| value.to_string())
}

impl Arguments {
    pub fn add_to(&self, provenance: Provenance) -> Provenance {
        provenance
            .with("--blocks", given(self.blocks))
            .with("--channels", given(self.channels))
            .with("--rate", given(self.rate))
    }

    /// The boards of self-play. A run with data `plays` only if it is given `--mix`.
    pub fn boards(&self, game: &Spec, plays: bool) -> Result<Vec<Spec>> {
        match plays || !self.mix.is_empty() {
            true => boards(game, &self.mix),
            false => Ok(Vec::new()),
        }
    }

    pub fn start_model(&self, game: &Spec, from: &Evaluation, seed: u64) -> Result<Box<dyn Run>> {
        ensure!(
            self.mix.is_empty() && self.blocks.is_none() && self.rate.is_none(),
            "--mix, --blocks and --rate are for Go, not for {}",
            game.name()
        );
        let channels = self.channels.unwrap_or(USUAL_CHANNELS);
        ensure!(
            channels.is_multiple_of(BLOCK) && (BLOCK..=MOST_CHANNELS).contains(&channels),
            "--channels must be from {BLOCK} to {MOST_CHANNELS}, in steps of {BLOCK}"
        );
        let run = ModelRun::new(game, from, channels, seed)?;
        ensure!(
            self.channels.is_none() || run.has_new_network(),
            "--channels shapes a new network: it needs --from none, and Reversi has no network"
        );
        Ok(Box::new(run))
    }

    pub fn start_graph(
        &self,
        game: &Spec,
        from: &Evaluation,
        plays: bool,
        seed: u64,
    ) -> Result<Box<dyn Run>> {
        let mut engine = games::open(game)?;
        engine.set_evaluation(from)?;
        let network = engine.graph_game().and_then(|game| game.network());
        let previous = network.map(|network| network.weights().clone());
        ensure!(
            previous.is_none() || self.blocks.or(self.channels).is_none(),
            "--blocks and --channels shape a new network, and need --from none"
        );
        let shape = Shape {
            blocks: self.blocks.unwrap_or(USUAL_SHAPE.blocks),
            channels: self.channels.unwrap_or(USUAL_SHAPE.channels),
        };
        shape.check()?;
        let rate = (self.rate).unwrap_or(if previous.is_none() { RATES.0 } else { RATES.1 });
        ensure!(
            rate > 0.0 && rate <= 0.1,
            "--rate must be over 0, and at most 0.1"
        );
        let fresh = || Weights::random(shape, &mut Random::seed_from_u64(seed));
        let boards = self.boards(game, plays)?;
        let first = previous.clone().unwrap_or_else(fresh);
        Ok(Box::new(NetworkRun::new(first, previous, boards, rate)))
    }
}
