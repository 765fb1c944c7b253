//! `anyply selfplay`: write labelled positions to learn from.

use std::collections::HashSet;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Changes, resources};
use crate::arena::setup::schedule::Shard;
use crate::driver::supervisor::Supervisor;
use crate::game::Spec;
use crate::io::journal::{self, Journal};
use crate::io::output::{complain, say};
use crate::io::provenance::{Digest, Provenance};
use crate::io::{Contents, FileKind, guard};
use crate::learn::data::{Encoding, LabelledGame, Reader};
use crate::learn::{Evaluation, Learned, TeacherProtocol};
use crate::platform::threads::in_parallel;
use crate::selfplay::{
    Labeller, OwnSearch, Schedule, Teacher, boards, settings, teacher_config, teacher_provenance,
};

/// The time between lines of progress when stderr is no terminal.
const BETWEEN_LINES: Duration = Duration::from_secs(20);
const WAY_ON: &str = "choose another --out";

#[derive(clap::Args)]
pub struct Arguments {
    /// The file to write, or to go on with; JSON Lines if its name ends in .jsonl
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The games of the whole run, over all shards
    #[arg(long, value_name = "N", default_value_t = 1000)]
    games: u32,
    /// Boards or rules to take in turn, in place of --game
    #[arg(long, value_name = "SPEC", num_args = 1..)]
    mix: Vec<Spec>,
    /// An outside engine that gives the labels: for Go one that has kata-raw-nn, else a UCI one
    #[arg(long, value_name = "COMMAND", conflicts_with = "from")]
    teacher: Option<String>,
    /// The weights to play with, in Go also KataGo's, or none for the hand-written evaluation [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    from: Option<String>,
    /// The nodes of a move's search [default: 2000; in Go, 50 visits]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000_000))]
    nodes: Option<u64>,
    /// Games at a time, each with a teacher of its own
    #[arg(long, value_name = "N", default_value = "1", value_parser = resources::threads())]
    threads: usize,
    /// Play only the I-th of N equal parts of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Decides the games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    changes: Changes,
}

/// The file, and how far it has come.
struct Output {
    file: Journal,
    encoding: Encoding,
    numbers: HashSet<u64>,
    positions: usize,
    bar: ProgressBar,
    last_line: Instant,
}

impl Output {
    /// Takes in the games that the file has already, and drops one that was cut off.
    fn open(
        arguments: &Arguments,
        schedule: &Schedule<'_>,
        provenance: &Provenance,
    ) -> Result<Self> {
        let path = &arguments.out;
        let is_json = (path.extension()).is_some_and(|ending| ending.eq_ignore_ascii_case("jsonl"));
        // A file that has begun keeps its form, whatever it is called now.
        let encoding = match guard::contents(path).unwrap_or_default() {
            Some(Contents::Of(FileKind::Games)) => Encoding::Binary,
            Some(Contents::Of(FileKind::Positions)) => Encoding::JsonLines,
            _ if is_json => Encoding::JsonLines,
            _ => Encoding::Binary,
        };
        let mut numbers = HashSet::new();
        let mut positions = 0;
        let mut visit = |game: LabelledGame| {
            ensure!(
                game.seed == schedule.seed && game.spec == schedule.board(game.number).to_string(),
                "it is from a run of {} with --seed {}; {WAY_ON}",
                game.spec,
                game.seed
            );
            if numbers.insert(game.number) {
                positions += game.plies.len();
            }
            Ok(())
        };
        let mut reader = Reader::new(&mut visit);
        let recovery = Journal::recover(path, encoding.file_kind(), &mut reader)?;
        provenance
            .check_resumes(&reader.provenance, arguments.changes.allow_changes, WAY_ON)
            .with_context(|| journal::refusal(path))?;
        let file = recovery.resume()?;
        let encoding = (reader.encoding.filter(|_| !file.is_empty())).unwrap_or(encoding);
        if file.is_empty() {
            file.append(encoding.heading().as_bytes())?;
        }
        let style = ProgressStyle::with_template("{bar:20} {wide_msg} {eta} left")?;
        Ok(Self {
            file,
            encoding,
            numbers,
            positions,
            bar: ProgressBar::new(0).with_style(style),
            last_line: Instant::now(),
        })
    }

    fn describe(&self) -> String {
        format!("{} games, {} positions", self.numbers.len(), self.positions)
    }

    fn add(&mut self, number: u64, positions: usize, bytes: &[u8]) -> Result<()> {
        self.file.append(bytes)?;
        self.numbers.insert(number);
        self.positions += positions;
        self.bar.inc(1);
        self.bar.set_message(self.describe());
        if self.last_line.elapsed() >= BETWEEN_LINES && !std::io::stderr().is_terminal() {
            complain(&self.describe());
            self.last_line = Instant::now();
        }
        Ok(())
    }
}

/// The weights that play on the `boards`, by their rules. All threads share them.
fn load(boards: &[Spec], from: &Evaluation) -> Result<BTreeMap<Option<String>, Learned>> {
    let mut loaded = BTreeMap::new();
    for spec in boards {
        let mut engine = crate::games::open(spec)?;
        let rules = engine.learner().and_then(|game| game.rules());
        let learned = match loaded.entry(rules) {
            Entry::Vacant(entry) => entry.insert(engine.load(from)?),
            Entry::Occupied(entry) => entry.into_mut(),
        };
        (engine.learner().map_or(Ok(()), |game| game.check(learned)))
            .with_context(|| format!("cannot play {spec}"))?;
    }
    Ok(loaded)
}

pub fn run(game: &Spec, arguments: &Arguments) -> Result<bool> {
    let boards = boards(game, &arguments.mix)?;
    let Shard { index, count } = arguments.shard;
    let schedule = Schedule {
        boards: &boards,
        seed: arguments.seed,
    };
    let settings = settings(&mut *crate::games::open(&boards[0])?);
    let nodes = arguments.nodes.unwrap_or(settings.nodes);
    let from = Evaluation::from(arguments.from.as_deref().unwrap_or_default());
    let teacher = arguments
        .teacher
        .as_ref()
        .map(|command| teacher_config(command, &settings.teacher, nodes));
    let teacher = teacher.transpose()?;
    let supervisor = Supervisor::new(None)?;
    let loaded = match teacher {
        Some(_) => BTreeMap::new(),
        None => load(&boards, &from)?,
    };
    let digests = (loaded.iter()).map(|(rules, learned)| (rules, learned.digest().value()));
    let provenance = match &teacher {
        // Only a UCI teacher searches, so only its labels depend on the nodes.
        Some(config) if settings.teacher != TeacherProtocol::Uci => teacher_provenance(config),
        Some(config) => teacher_provenance(config).with("--nodes", nodes),
        None => Provenance::default()
            .with("the weights", Digest::of(&BTreeMap::from_iter(digests)))
            .with("--nodes", nodes),
    };
    let output = Output::open(arguments, &schedule, &provenance)?;
    let encoding = output.encoding;
    let done = output.numbers.clone();
    let numbers = (index..=arguments.games.into()).step_by(count as usize);
    let missing = numbers.clone().filter(|number| !done.contains(number));
    let is_ours =
        |&&number: &&u64| number % count == index % count && number <= arguments.games.into();
    (output.bar).set_length((numbers.size_hint().0 - done.iter().filter(is_ours).count()) as u64);

    // An error empties the queue, which stops the other threads.
    let queue = Mutex::new(Some(missing));
    let output = Mutex::new(output);
    let next = || queue.lock().ok()?.as_mut()?.next();
    let work = || {
        let mut labeller: Box<dyn Labeller> = match &teacher {
            Some(config) => Box::new(Teacher::new(config, &supervisor)),
            None => Box::new((loaded.clone().into_iter()).fold(
                OwnSearch::new(nodes, from.clone()),
                |search, (rules, learned)| search.with_weights(rules, learned),
            )),
        };
        while let Some(number) = next() {
            let mut fens = Vec::new();
            let wanted = (encoding == Encoding::JsonLines).then_some(&mut fens);
            let game = schedule.play(number, &mut *labeller, wanted)?;
            let bytes = encoding.encode(&game, &fens, &provenance)?;
            (output.lock()).map_or(Ok(()), |mut output| {
                output.add(number, game.plies.len(), &bytes)
            })?;
        }
        anyhow::Ok(())
    };
    let stop = |_: &anyhow::Error| drop(queue.lock().map(|mut queue| queue.take()));
    let results = in_parallel(arguments.threads, &|_| work().inspect_err(stop))?;
    let output = output
        .into_inner()
        .unwrap_or_else(std::sync::PoisonError::into_inner);
    output.bar.finish_and_clear();
    results.into_iter().collect::<Result<()>>()?;
    say(&format!(
        "{} in {}",
        output.describe(),
        arguments.out.display()
    ));
    Ok(true)
}
