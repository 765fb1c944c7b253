//! `anyply analyze`: reviews games, and saves each review with its record.

mod sources;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::effort::Effort;
use super::{resources, shorthand};
use crate::game::Spec;
use crate::games;
use crate::io::output::{self, complain, printable, say};
use crate::platform::threads;
use crate::record::{Collection, Opened};
use crate::review::{Comparison, Reviewer, saved};
use crate::search::{Limits, Signals};
use crate::terminal::Report;
use sources::{Destination, Source};

#[derive(clap::Args)]
#[command(
    after_help = "The limits are those of each search of a first look, which takes 100 ms, or 25 \
    visits with KataGo's networks, unless one is given. A move that seems bad gets a second look, with three times the time or nodes, or two \
    plies more. Each thread judges a move of its own, and has --hash to itself."
)]
pub struct Arguments {
    /// Records (PGN-style text, SGF, GGF, WTHOR or results), folders of them, - for stdin, or one
    /// list of moves. A game may come first.
    #[arg(value_name = "FILE|FOLDER|MOVES", required = true)]
    operands: Vec<PathBuf>,
    /// Save the records with their reviews to this file, or into this folder
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// Review only this game of each file, from 1
    #[arg(long, value_name = "N")]
    number: Option<usize>,
    /// How many moves to judge at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = resources::threads())]
    threads: Option<usize>,
    #[command(flatten)]
    effort: Effort,
    /// Print a JSON object a line for each game, with every move
    #[arg(long)]
    json: bool,
}

struct Run<'a> {
    arguments: &'a Arguments,
    /// What fills in all that a record leaves open.
    usual: Spec,
    limits: Limits,
    pool: ThreadPool,
    /// It is made for the first game, which `--book` and `--weights` must fit.
    reviewer: Option<Reviewer>,
    progress: ProgressBar,
    has_several_sources: bool,
    has_failed: bool,
}

pub fn run(given: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    // A folder such as `go` may have the name of a game.
    let (usual, operands) = match &arguments.operands[..] {
        all @ [first, ..] if first.is_dir() => (given.cloned().unwrap_or_else(games::usual), all),
        all => shorthand::game_and_operands(all, given)?,
    };
    let out = arguments.out.as_deref();
    let sources = sources::find(operands, &usual, out)?;
    let destination = out.map(|out| Destination::new(out, operands, &sources));
    let mut destination = destination.transpose()?;
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} moves")?;
    let mut run = Run {
        arguments,
        usual,
        limits: arguments.effort.limits(None),
        pool: threads::pool(arguments.threads.unwrap_or_else(resources::all_cores))?,
        reviewer: None,
        progress: ProgressBar::new(0).with_style(style),
        has_several_sources: sources.len() > 1,
        has_failed: false,
    };
    for (place, source) in (1..).zip(&sources) {
        let mut prepare = || {
            let collection = source.read(&run.usual, out)?;
            let path = destination.as_mut();
            let path = path.map(|destination| destination.reserve(source, collection.format));
            anyhow::Ok((collection, path.transpose()?))
        };
        match prepare() {
            Ok((collection, path)) => {
                let heading = format!("file {place} of {}", sources.len());
                run.review_file(source, &collection, path.as_deref(), &heading)?;
            }
            Err(error) => run.fail(source, &error),
        }
    }
    run.progress.finish_and_clear();
    Ok(!run.has_failed)
}

impl Run<'_> {
    fn note(&self, text: &str) {
        self.progress.suspend(|| complain(text));
    }

    fn fail(&mut self, source: &Source, error: &anyhow::Error) {
        self.note(&format!("error: {}: {error:#}", source.title()));
        self.has_failed = true;
    }

    /// A fault in the file is reported here. An error means that no other file would fare better.
    fn review_file(
        &mut self,
        source: &Source,
        collection: &Collection,
        out: Option<&Path>,
        heading: &str,
    ) -> Result<()> {
        let count = collection.count();
        let numbers = match self.arguments.number {
            Some(number) => vec![number],
            None => Vec::from_iter(1..=count.max(1)),
        };
        let mut reviewed = BTreeMap::new();
        // Several games at a time keep the threads busy, however short each game is.
        for numbers in numbers.chunks(self.pool.current_num_threads()) {
            let mut games = Vec::new();
            for &number in numbers {
                match collection.open(number, &self.usual) {
                    Ok(opened) => games.push((number, opened)),
                    Err(error) => self.fail(source, &error),
                }
            }
            let place = format!("{heading}, game {} of {count}", numbers[0]);
            self.progress.set_message(place);
            let found = self.judge(&games)?;
            for ((number, opened), comparisons) in games.into_iter().zip(found) {
                let finish = |comparisons: Vec<Comparison>| {
                    self.tell(source, (number, count), &opened, &comparisons)?;
                    out.map(|_| annotated(opened, &comparisons)).transpose()
                };
                match comparisons
                    .and_then(finish)
                    .with_context(|| format!("game {number}"))
                {
                    Ok(text) => reviewed.extend(text.map(|text| (number, text))),
                    Err(error) => self.fail(source, &error),
                }
            }
        }
        if let Some(path) = out.filter(|_| !reviewed.is_empty()) {
            let text =
                collection.text_with_each(|number| reviewed.get(&number).map(String::as_str));
            match output::save(path, collection.format.file_kind(), text.as_bytes()) {
                Ok(()) => self.note(&format!("Saved {}", path.display())),
                Err(error) => self.fail(source, &error),
            }
        }
        Ok(())
    }

    /// Judges every move of these games, on all threads.
    fn judge(&mut self, games: &[(usize, Opened)]) -> Result<Vec<Result<Vec<Comparison>>>> {
        let Some((_, first)) = games.first() else {
            return Ok(Vec::new());
        };
        let reviewer = match &self.reviewer {
            Some(reviewer) => reviewer,
            None => {
                let options = self.arguments.effort.options(&first.game.spec, 1)?;
                self.reviewer.insert(Reviewer::new(options))
            }
        };
        let moves = games.iter().map(|(_, opened)| opened.game.moves.len());
        self.progress.reset();
        self.progress.set_length(moves.sum::<usize>() as u64);
        let of_game = |(_, Opened { game, .. }): &(usize, Opened)| {
            let of_move = |index| {
                let comparison = reviewer.judge(game, index, &self.limits, &Signals::default());
                self.progress.inc(1);
                comparison.with_context(|| format!("move {}", index + 1))
            };
            let indices = (0..game.moves.len()).into_par_iter();
            indices.with_max_len(1).map(of_move).collect()
        };
        Ok((self.pool).install(|| games.par_iter().map(of_game).collect()))
    }

    fn tell(
        &self,
        source: &Source,
        (number, count): (usize, usize),
        opened: &Opened,
        comparisons: &[Comparison],
    ) -> Result<()> {
        let report = Report::new(&opened.game, comparisons)?;
        let is_one_of_many = self.has_several_sources || count > 1;
        let mut notes = opened.notes();
        let mut engine = games::open(&opened.game.spec)?;
        notes.extend(games::weights::misfit_note(engine.as_mut()).map(str::to_owned));
        let place = match count {
            1 => source.title(),
            _ => format!("{}, game {number} of {count}", source.title()),
        };
        let text = if self.arguments.json {
            let mut object = report.json();
            object["file"] = matches!(source, Source::File { .. })
                .then(|| source.title())
                .into();
            object["number"] = number.into();
            object.to_string()
        } else {
            notes.extend(report.caveat());
            // Where many reviews are saved, the files hold the single moves.
            let text = report.text(is_one_of_many && self.arguments.out.is_some());
            printable(&match is_one_of_many {
                true => format!("{place}\n{text}\n"),
                false => text,
            })
        };
        self.progress.suspend(|| say(&text));
        for note in notes {
            self.note(&match is_one_of_many {
                true => format!("{place}: {note}"),
                false => note,
            });
        }
        Ok(())
    }
}

/// The text of a game, with this review of its main line in place of any earlier one.
fn annotated(opened: Opened, comparisons: &[Comparison]) -> Result<String> {
    let Opened {
        mut record, game, ..
    } = opened;
    let mut judgements = saved::take(&mut record);
    for (index, comparison) in comparisons.iter().enumerate() {
        let node = game.node_of_move(index);
        judgements.extend(node.map(|node| (node, comparison.judgement())));
    }
    record.name_game()?;
    saved::write(&mut record, &judgements)?;
    Ok(record.text())
}
