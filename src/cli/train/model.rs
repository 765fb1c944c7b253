//! The flags of `anyply train` that shape the model.

use anyhow::{Result, ensure};
use rand::SeedableRng;

use crate::game::{Random, Spec};
use crate::io::provenance::Provenance;
use crate::learn::Learned;
use crate::learn::graph::{GraphGame, GraphModel, Shape, Weights};
use crate::learn::nnue::{BLOCK, MOST_CHANNELS, NnueGame, NnueModel};
use crate::selfplay::{boards, open_encoder};

const USUAL_SHAPE: Shape = Shape {
    blocks: 12,
    channels: 48,
};
/// The hidden units of an NNUE.
const USUAL_CHANNELS: usize = 128;
/// The learning rate of a new graph network, and the lower one for fine-tuning.
const NEW_RATE: f32 = 0.008;
const TUNING_RATE: f32 = 0.002;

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

    pub fn nnue(
        &self,
        spec: &Spec,
        game: Box<dyn NnueGame>,
        from: &Learned,
        seed: u64,
    ) -> Result<NnueModel> {
        ensure!(
            self.mix.is_empty() && self.blocks.is_none() && self.rate.is_none(),
            "--mix, --blocks and --rate are for Go, not for {}",
            spec.name()
        );
        let channels = self.channels.unwrap_or(USUAL_CHANNELS);
        ensure!(
            channels.is_multiple_of(BLOCK) && (BLOCK..=MOST_CHANNELS).contains(&channels),
            "--channels must be from {BLOCK} to {MOST_CHANNELS}, in steps of {BLOCK}"
        );
        let previous = from.nnue();
        ensure!(
            self.channels.is_none() || (previous.is_none() && game.feature_set().input_words > 0),
            "--channels shapes a new network: it needs --from none, and Reversi has no network"
        );
        Ok(NnueModel::new(game, previous, channels, seed, open_encoder))
    }

    pub fn graph(&self, game: &dyn GraphGame, from: &Learned, seed: u64) -> Result<GraphModel> {
        ensure!(
            from.name().is_none(),
            "KataGo's networks cannot be trained here; let one label positions with selfplay --from, \
             and give those to --data"
        );
        let previous = from.network();
        ensure!(
            previous.is_none() || self.blocks.or(self.channels).is_none(),
            "--blocks and --channels shape a new network, and need --from none"
        );
        let shape = Shape {
            blocks: self.blocks.unwrap_or(USUAL_SHAPE.blocks),
            channels: self.channels.unwrap_or(USUAL_SHAPE.channels),
        };
        shape.check()?;
        let rate = (self.rate).unwrap_or(if previous.is_none() {
            NEW_RATE
        } else {
            TUNING_RATE
        });
        ensure!(
            rate > 0.0 && rate <= 0.1,
            "--rate must be over 0, and at most 0.1"
        );
        let first = match &previous {
            Some(network) => network.weights().clone(),
            None => Weights::random(shape, &mut Random::seed_from_u64(seed)),
        };
        Ok(GraphModel::new(game, first, previous, rate, open_encoder))
    }
}
