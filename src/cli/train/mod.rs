//! `anyply train`: learn an evaluation by self-play, and play it against the one before.

mod model;

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Changes, arena, resources};
use crate::game::Spec;
use crate::games;
use crate::io::FileKind;
use crate::io::guard::{self, Mode};
use crate::io::journal::{self, Journal};
use crate::io::output::{complain, say};
use crate::io::provenance::{Digest, Provenance};
use crate::learn::training::{Length, Model};
use crate::learn::{Encoder, Evaluation};
use crate::platform::threads;
use crate::selfplay::{Plan, Run, Status};

const BETWEEN_CHECKPOINTS: Duration = Duration::from_secs(20);
const MOST_MINUTES: f64 = 1e6;
const BAR_LENGTH: u64 = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The weights file to write. FILE.checkpoint beside it lets the same command resume
    #[arg(long, value_name = "FILE")]
    out: String,
    /// The training time, with that of the checkpoint; fractions are fine
    #[arg(long, value_name = "N", default_value = "10", value_parser = minutes)]
    minutes: Duration,
    /// The optimiser's steps, with those of the checkpoint, in place of a time
    #[arg(long, value_name = "N", conflicts_with = "minutes", value_parser = value_parser!(u64).range(1..))]
    steps: Option<u64>,
    /// The evaluation to improve on: a weights file, or none for the hand-written one [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// Files of `anyply selfplay` to fit to, in place of playing
    #[arg(long, value_name = "FILE", num_args = 1..)]
    data: Vec<PathBuf>,
    #[command(flatten)]
    model: model::Arguments,
    /// Threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = resources::threads())]
    threads: Option<usize>,
    /// A move of self-play starts no deeper search after this many nodes; in Go, its visits
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = value_parser!(u64).range(1..=100_000))]
    nodes: u64,
    /// Decides the openings and the first weights
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Openings of the closing match, each played with both colours; 0 for no match
    #[arg(long, value_name = "N", default_value_t = 100)]
    rounds: u32,
    /// The time for a move in that match
    #[arg(long, value_name = "MS", default_value_t = 10, value_parser = value_parser!(u32).range(1..))]
    movetime: u32,
    #[command(flatten)]
    changes: Changes,
    /// Print the training's figures, and then the match's, as a JSON object each
    #[arg(long)]
    json: bool,
}

fn minutes(text: &str) -> Result<Duration, String> {
    let minutes = text
        .parse()
        .ok()
        .filter(|minutes| (0.001..=MOST_MINUTES).contains(minutes));
    let minutes = minutes.ok_or(format!("expected a number from 0.001 to {MOST_MINUTES}"))?;
    Ok(Duration::from_secs_f64(60.0 * minutes))
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let from = arguments.from.as_deref().unwrap_or("<empty>");
    let mut engine = games::open(game)?;
    let Some(learner) = engine.learner() else {
        let name = game.name();
        bail!("{name} has no evaluation to train; Connect Four, Go, Quoridor and Reversi have");
    };
    let previous = learner.load(&Evaluation::from(from))?;
    let boards = arguments.model.boards(game, arguments.data.is_empty())?;
    // What the weights depend on, apart from the data, the run's length and the threads.
    let mut provenance = (arguments.model.add_to(Provenance::default()))
        .with("the weights of --from", previous.digest())
        .with("--seed", arguments.seed);
    if !boards.is_empty() {
        provenance = provenance.with("--nodes", arguments.nodes);
    }
    // Where weights are tied to rules, the checkpoint's heading already names those.
    if learner.rules().is_none() {
        let boards = Vec::from_iter(boards.iter().map(Spec::to_string));
        provenance = provenance.with("the boards of --game or --mix", Digest::of(&boards));
    }
    let plan = Plan {
        length: (arguments.steps).map_or(Length::Time(arguments.minutes), Length::Steps),
        boards,
        files: arguments.data.len(),
        nodes: arguments.nodes,
        seed: arguments.seed,
    };
    // The full path no longer looks like `none` or `-` to the closing match.
    let out = std::path::absolute(&arguments.out).context("--out needs the name of a file")?;
    let threads = arguments.threads.unwrap_or_else(resources::all_cores);
    let encoder = learner.encoder();
    let status = threads::pool(threads)?.install(|| match encoder {
        Encoder::Nnue(start) => {
            let model = (arguments.model).nnue(game, start, &previous, arguments.seed)?;
            train(model, plan, provenance, &out, arguments)
        }
        Encoder::Graph(start) => {
            let model = arguments.model.graph(&*start, &previous, arguments.seed)?;
            train(model, plan, provenance, &out, arguments)
        }
    })?;
    say(&if arguments.json {
        serde_json::to_string(&status)?
    } else {
        format!("{}\nwrote {}", describe(&status), out.display())
    });
    if arguments.rounds == 0 {
        return Ok(true);
    }
    arena::run_match(game, &match_words(arguments, &out, from, threads))
}

/// Starts or resumes the run at `out`, and takes it to its end.
fn train(
    model: impl Model,
    plan: Plan,
    provenance: Provenance,
    out: &Path,
    arguments: &Arguments,
) -> Result<Status> {
    let mut training = Run::new(model, plan, out.parent().unwrap_or(out));
    guard::reserve(out, FileKind::Weights, Mode::Replace)?;
    let checkpoint = PathBuf::from(format!("{}.checkpoint", arguments.out));
    guard::reserve(&checkpoint, FileKind::Checkpoint, Mode::Replace)?;
    let _lock = Lock::beside(&arguments.out)?;
    let data = (arguments.data.iter()).map(|path| Ok(training.add_file(path)?.value()));
    let provenance = provenance.with("--data", Digest::of(&data.collect::<Result<Vec<_>>>()?));
    if checkpoint.exists() {
        let stored = (training.resume(&checkpoint))
            .context("cannot resume; remove the checkpoint or choose another --out")?;
        let way_on = format!(
            "begin a new run from its weights with --from {} and another --out",
            arguments.out
        );
        provenance
            .check_resumes(&stored, arguments.changes.allow_changes, &way_on)
            .with_context(|| journal::refusal(&checkpoint))?;
        complain(&format!(
            "resuming after {:.0} s of training",
            training.status().seconds
        ));
    } else {
        ensure!(
            !out.exists(),
            "{} exists and has no checkpoint; remove it or choose another --out",
            out.display()
        );
        // A place that cannot be written to should show before the work, not after it.
        training.save(&checkpoint, &provenance)?;
    }

    let bar = ProgressBar::new(BAR_LENGTH);
    bar.set_style(ProgressStyle::with_template("{bar:20} {wide_msg}")?);
    let mut saved = Instant::now();
    while training.share() < 1.0 {
        if saved.elapsed() >= BETWEEN_CHECKPOINTS {
            training.save(&checkpoint, &provenance)?;
            training.write_weights(out)?;
            saved = Instant::now();
            if !std::io::stderr().is_terminal() {
                complain(&describe(&training.status()));
            }
        }
        training.round()?;
        bar.set_position((training.share() * BAR_LENGTH as f64) as u64);
        bar.set_message(describe(&training.status()));
    }
    bar.finish_and_clear();
    training.save(&checkpoint, &provenance)?;
    training.write_weights(out)?;
    training.measure()?;
    Ok(training.status())
}

/// Keeps other runs off an `--out`. It has a file of its own, as saving replaces the other two.
struct Lock {
    _held: Journal,
    path: PathBuf,
}

impl Lock {
    fn beside(out: &str) -> Result<Self> {
        let path = PathBuf::from(format!("{out}.lock"));
        let _held = Journal::open(&path, FileKind::Lock)?;
        _held
            .lock()
            .with_context(|| format!("cannot train {out}"))?;
        Ok(Self { _held, path })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that is left behind does no harm, since only the lock on it counts.
        let _ = std::fs::remove_file(&self.path);
    }
}

fn describe(status: &Status) -> String {
    let Status {
        seconds,
        games,
        steps,
        positions,
        losses,
    } = status;
    let mut loss = (losses.loss).map_or("not yet known".to_owned(), |loss| format!("{loss:.5}"));
    if let Some(previous) = losses.previous_loss {
        loss += &format!(" (previous evaluation {previous:.5})");
    }
    if let Some(accuracy) = losses.accuracy {
        loss += &format!(
            ", same move {:.1}%, chances off by {:.1}%, lead by {:.2}",
            100.0 * accuracy.agreement,
            100.0 * accuracy.value_error,
            accuracy.lead_error
        );
    }
    format!(
        "{seconds:.0} s, {steps} steps, {games} games, {positions} positions, held-out loss {loss}"
    )
}

/// The arguments of `anyply match` for the closing match.
fn match_words(arguments: &Arguments, out: &Path, from: &str, threads: usize) -> Vec<String> {
    let seconds = f64::from(arguments.movetime) / 1000.0;
    let common = format!(
        "--each st={seconds} timemargin=10000 option.Hash=8 option.OwnBook=false \
         --rounds {} --concurrency {threads} --seed {} --ratinginterval 0",
        arguments.rounds, arguments.seed
    );
    let mut words: Vec<String> = common.split(' ').map(str::to_owned).collect();
    for (name, file) in [("trained", &*out.to_string_lossy()), ("previous", from)] {
        words.extend([
            "--engine".to_owned(),
            format!("name={name}"),
            format!("option.EvalFile={file}"),
        ]);
    }
    words.extend(arguments.json.then(|| "--json".to_owned()));
    words
}
