//! The `--pgnout` file. A run's games in it are kept in step with the run's results. Others are left alone.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use anyhow::{Result, ensure};

use super::finished_game::FinishedGame;
use super::outputs::{Outputs, record_format};
use super::pgn_file::{Entry, Heading, RUN_PROPERTY, USUAL_EVENT};
use crate::arena::setup::schedule::Shard;
use crate::game::Outcome;
use crate::games;
use crate::io::journal::{self, Entries, Journal, Source, agree};
use crate::io::output;
use crate::record::{Collection, Format, pgn};

/// None of our records is longer.
const MAX_RECORD_BYTES: usize = 16 << 20;
const SGF_START: &str = "(;FF[4]GM[1]CA[UTF-8]AP[anyply:";

/// The text between `before` and the next `after`.
fn between<'a>(text: &'a str, before: &str, after: char) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// The match, game number and run that one of our records names. They are found by substring
/// search, as the file may be too large to parse.
struct Label {
    id: String,
    number: u64,
    run: Option<String>,
}

impl Label {
    fn of(record: &str, format: Format) -> Option<Self> {
        let (id, number, run) = match format {
            Format::Pgn => (
                between(record, "\n[Match \"", '"')?,
                between(record, "\n[GameNumber \"", '"')?,
                between(record, "\n[Run \"", '"'),
            ),
            Format::Sgf => {
                let (id, number) = between(record, "GN[match ", ']')?.split_once(", game ")?;
                (
                    id,
                    number,
                    between(record, &format!("{RUN_PROPERTY}["), ']'),
                )
            }
        };
        Some(Self {
            id: id.to_owned(),
            number: number.parse().ok()?,
            run: run.map(str::to_owned),
        })
    }
}

/// The part of a record that tells it from other games with its number. It leaves out the title,
/// which may change between runs, and the colours, which may change between versions.
fn identity(record: &str, format: Format) -> String {
    let record = record.trim_end();
    if format == Format::Sgf {
        return record[record.find("]RO[").unwrap_or(0)..].to_owned();
    }
    let is_telling = |line: &&str| !line.starts_with('[') || line.starts_with("[Reason ");
    let record = record.trim_end_matches("1-0").trim_end_matches("0-1");
    Vec::from_iter(record.lines().filter(is_telling)).join("\n")
}

/// The main line and the result, which stay when someone annotates a record.
fn course(record: &str, format: Format) -> Option<(Vec<String>, Option<Outcome>)> {
    let collection = Collection::new(format, record.to_owned());
    let game = collection.open(1, &games::usual()).ok()?.game;
    Some((game.moves, game.result))
}

/// Reads the next record and the blank line after it. Also returns whether the record is complete.
fn next_record(source: &mut Source, format: Format) -> Result<(String, bool)> {
    let opener = match format {
        Format::Pgn => b'[',
        Format::Sgf => b'(',
    };
    let mut record = String::new();
    let mut has_end = false;
    while source.peek()?.is_some() {
        let bytes = source.line()?.bytes;
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_end();
        let is_result = |word| word == "*" || pgn::result_named(word).is_some();
        has_end |= match format {
            Format::Pgn => !line.starts_with('[') && line.split(' ').any(is_result),
            Format::Sgf => line.contains("])") || line.trim_start().starts_with(')'),
        };
        if record.len() < MAX_RECORD_BYTES {
            record.extend([line, "\n"]);
        }
        if line.is_empty() && (has_end || source.peek()? == Some(opener)) {
            break;
        }
    }
    Ok((record, has_end))
}

/// A match that is resumed from its results file, which holds all of its games that still count.
pub struct Resumption<'a> {
    pub shard: Shard,
    /// The games that are about to leave the results file.
    pub dropped: &'a [FinishedGame],
}

/// A game that the file should hold.
struct Wanted<'a> {
    run: &'a Option<String>,
    text: String,
    is_held: bool,
}

/// A record of this match whose game number is not among the games that count.
struct Leftover {
    span: Range<u64>,
    label: Label,
    identity: String,
}

/// Compares the records of a file with the games that it should hold.
struct Reconciler<'a> {
    format: Format,
    heading: &'a Heading,
    wanted: Vec<Wanted<'a>>,
    /// The places in `wanted` by match and number. A pool may have several.
    places: HashMap<(String, u64), Vec<usize>>,
    /// The records of games that have been played again since.
    outdated: Vec<Range<u64>>,
    leftovers: Vec<Leftover>,
    /// The numbers of this match's records without a run id, and whether those come from several runs.
    unmarked: HashSet<u64>,
    has_other_unmarked_runs: bool,
}

impl Reconciler<'_> {
    /// Whether an incomplete record is one that anyply was writing when it was killed.
    fn is_torn(&self, record: &str) -> bool {
        let begins_with = |start: &str| agree(record.trim_end().as_bytes(), start);
        let begins_as_ours = match self.format {
            Format::Sgf => begins_with(SGF_START),
            Format::Pgn => {
                let mut events = self
                    .heading
                    .event
                    .as_deref()
                    .into_iter()
                    .chain([USUAL_EVENT]);
                record
                    .lines()
                    .all(|line| line.is_empty() || line.starts_with('['))
                    && events.any(|event| begins_with(&format!("[Event \"{event}\"]")))
            }
        };
        !record.trim_end().is_empty()
            && (begins_as_ours || Label::of(record, self.format).is_some())
    }

    fn note(&mut self, record: &str, label: Label, span: Range<u64>) {
        let format = self.format;
        let is_own_match = label.id == self.heading.id;
        if is_own_match && label.run.is_none() {
            self.has_other_unmarked_runs |= !self.unmarked.insert(label.number);
        }
        let Some(places) = self.places.get(&(label.id.clone(), label.number)) else {
            self.leftovers.extend(is_own_match.then(|| Leftover {
                span,
                label,
                identity: identity(record, format),
            }));
            return;
        };
        let fitting = |fits: &dyn Fn(&Wanted<'_>) -> bool| {
            Vec::from_iter(
                places
                    .iter()
                    .copied()
                    .filter(|&place| fits(&self.wanted[place])),
            )
        };
        let own_identity = identity(record, format);
        let mut same = fitting(&|wanted| identity(&wanted.text, format) == own_identity);
        if same.is_empty() && !fitting(&|wanted| *wanted.run == label.run).is_empty() {
            // A record that cannot be read any more has been edited, and stays.
            let Some(held) = course(record, format).map(Some) else {
                return;
            };
            same =
                fitting(&|wanted| *wanted.run == label.run && course(&wanted.text, format) == held);
            match label.run {
                _ if !same.is_empty() => {}
                Some(_) => self.outdated.push(span),
                None => self.has_other_unmarked_runs = true,
            }
        }
        if let Some(&place) = same.iter().find(|&&place| !self.wanted[place].is_held) {
            self.wanted[place].is_held = true;
        }
    }

    /// The records of games that the results have lost or are about to lose.
    fn withdrawn(&mut self, resumption: &Resumption<'_>) -> Result<Vec<Range<u64>>> {
        let run = &self.heading.run;
        let can_tell = run.is_some() || !self.has_other_unmarked_runs;
        let is_own = |leftover: &mut Leftover| {
            can_tell && leftover.label.run == *run && resumption.shard.has(leftover.label.number)
        };
        let mut withdrawn: HashMap<u64, Vec<Range<u64>>> = HashMap::new();
        for Leftover { label, span, .. } in self.leftovers.extract_if(.., is_own) {
            withdrawn.entry(label.number).or_default().push(span);
        }
        // If the run id does not match, as after a merge of shards, find dropped games by their contents.
        let by_identity: HashMap<_, _> = (self.leftovers.iter())
            .map(|leftover| ((leftover.label.number, &*leftover.identity), &leftover.span))
            .collect();
        for game in resumption.dropped {
            let identity = identity(&self.heading.text(game, self.format)?, self.format);
            if let Some(&span) = by_identity.get(&(game.number, &*identity)) {
                withdrawn.entry(game.number).or_insert(vec![span.clone()]);
            }
        }
        Ok(withdrawn.into_values().flatten().collect())
    }
}

impl Entries for Reconciler<'_> {
    fn take_next(&mut self, source: &mut Source) -> Result<journal::Entry> {
        let start = source.position();
        let (record, has_end) = next_record(source, self.format)?;
        if !has_end && source.peek()?.is_none() && self.is_torn(&record) {
            return Ok(journal::Entry::Torn);
        }
        if let Some(label) = Label::of(&record, self.format).filter(|_| has_end) {
            self.note(&record, label, start..source.position());
        }
        Ok(journal::Entry::Whole)
    }
}

pub struct RecordFile {
    journal: Journal,
    format: Format,
}

impl RecordFile {
    /// Opens the `--pgnout` file, if there is one, for more games of the match with this `heading`.
    /// Appends those of `games` that it lacks, and removes the records that they have replaced.
    pub fn open(
        outputs: &Outputs,
        heading: &Heading,
        games: &[Entry<'_>],
        resumption: Option<Resumption<'_>>,
    ) -> Result<Option<Self>> {
        let Some(path) = &outputs.pgnout else {
            return Ok(None);
        };
        let format = record_format(path)?;
        ensure!(
            format == Format::Pgn || games::is_go(&heading.game.parse()?),
            "only Go is written as SGF, so {} cannot be",
            path.display()
        );
        let mut reconciler = Reconciler {
            format,
            heading,
            wanted: Vec::new(),
            places: HashMap::new(),
            outdated: Vec::new(),
            leftovers: Vec::new(),
            unmarked: HashSet::new(),
            has_other_unmarked_runs: false,
        };
        for (place, (heading, game)) in games.iter().enumerate() {
            let key = (heading.id.clone(), game.number);
            reconciler.places.entry(key).or_default().push(place);
            reconciler.wanted.push(Wanted {
                run: &heading.run,
                text: heading.text(game, format)?,
                is_held: false,
            });
        }
        if outputs.fresh_pgnout {
            output::save(path, format.file_kind(), b"")?;
        }
        // A new match has no records to find, so read only enough to detect a torn last one.
        let bytes = match games.is_empty() && resumption.is_none() {
            true => MAX_RECORD_BYTES as u64,
            false => u64::MAX,
        };
        let recovery = Journal::recover_end(path, format.file_kind(), bytes, &mut reconciler)?;
        let mut spans = std::mem::take(&mut reconciler.outdated);
        if let Some(resumption) = &resumption {
            spans.extend(reconciler.withdrawn(resumption)?);
        }
        let journal = recovery.resume_without(spans)?;
        let missing = reconciler.wanted.iter().filter(|wanted| !wanted.is_held);
        journal.append(String::from_iter(missing.map(|wanted| &*wanted.text)).as_bytes())?;
        Ok(Some(Self { journal, format }))
    }

    pub fn append(&self, heading: &Heading, game: &FinishedGame) -> Result<()> {
        (self.journal).append(heading.text(game, self.format)?.as_bytes())
    }
}
