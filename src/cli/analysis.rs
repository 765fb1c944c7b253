//! `anyply analysis`: the settings that KataGo's JSON protocol has no requests for.

use anyhow::{Result, bail};

use super::katago::KataGoFlags;
use super::resources;
use super::weights::Weights;
use crate::game::Spec;
use crate::games;
use crate::io::input::Lines;
use crate::io::output::{complain, say};
use crate::learn::Evaluation;
use crate::protocol::analysis::{Preferences, Session};
use crate::protocol::katago::Protocol;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    weights: Weights,
    /// Memory for all searches together [default: 256, unless the config says otherwise]
    #[arg(long, value_name = "MIB", value_parser = resources::mebibytes())]
    hash: Option<usize>,
    #[command(flatten)]
    katago: KataGoFlags,
    /// The most positions to search at once; overrides numAnalysisThreads
    #[arg(long, value_name = "N")]
    analysis_threads: Option<std::num::NonZeroU16>,
    /// At the end of the input, drop the queries that are still open
    #[arg(long)]
    quit_without_waiting: bool,
}

pub fn run(game: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let game = game.cloned().unwrap_or_else(games::go);
    let mut config = arguments.katago.config(Protocol::Analysis)?;
    if let Some(threads) = arguments.analysis_threads {
        config.set("numAnalysisThreads", &threads.to_string())?;
    }
    let hash_mib = (arguments.hash.or(config.hash_mib())).unwrap_or(resources::PROTOCOL_MIB);
    resources::options(config.cores(), hash_mib)?;
    let weights = arguments.katago.weights(&arguments.weights);
    let model = match weights.evaluation() {
        Evaluation::BuiltIn => "built-in".to_owned(),
        Evaluation::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        Evaluation::HandWritten => bail!("the analysis protocol needs a network"),
    };
    weights.load(&game)?;
    let learned = games::weights::of(games::open(&game)?.as_mut())?;
    let preferences = Preferences {
        internal_name: learned.name().unwrap_or(&model).to_owned(),
        config,
        hash_mib,
        model,
        quits_without_waiting: arguments.quit_without_waiting,
    };
    let session = Session::new(&game, preferences, Box::new(say))?;
    // Clients wait for these words.
    complain("Started, ready to begin handling requests");
    session.serve(Lines::open(None)?)?;
    Ok(true)
}
