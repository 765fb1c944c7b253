//! `anyply solve`: the exact score of each position in a file.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::{resources, shorthand};
use crate::engine::{Engine, Options};
use crate::game::Spec;
use crate::games;
use crate::io::input::{Lines, is_separator, quoted, with_title_hint, without_comment};
use crate::io::output::{complain, json_number, say};
use crate::protocol::uci::score_text;
use crate::search::{Goal, Limits, Score};

#[derive(clap::Args)]
pub struct Arguments {
    /// A file with a position on each line (startpos, a move list, a fen or an .obf line), or one
    /// position. A game may come first. [default: stdin]
    #[arg(value_name = "FILE|POSITION")]
    operands: Vec<PathBuf>,
    /// Compare with the score that each line ends in, and fail if any differs
    #[arg(long)]
    check: bool,
    /// Also print MOVE:SCORE for every legal move, best first
    #[arg(long)]
    all_moves: bool,
    /// Prove only a win (1), a draw (0) or a loss (-1)
    #[arg(long)]
    weak: bool,
    /// Use no opening book
    #[arg(long)]
    no_book: bool,
    /// Use this book, which `anyply book` built, in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "no_book")]
    book: Option<PathBuf>,
    /// Forget the table before each position
    #[arg(long)]
    cold: bool,
    /// Threads that work on each position together
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = resources::threads())]
    threads: usize,
    /// Memory for the table
    #[arg(long, value_name = "MIB", default_value_t = 64, value_parser = resources::mebibytes())]
    hash: usize,
    /// Print a JSON object a line, with the best move, nodes and seconds
    #[arg(long)]
    json: bool,
}

#[derive(Default)]
struct Solved {
    score: f64,
    /// Moves with their scores, best first.
    moves: Vec<(String, f64)>,
    nodes: u64,
    time: Duration,
}

/// The position that the operands spell, unless they are one file or none.
fn typed_position(
    engine: &mut dyn Engine,
    operands: &[PathBuf],
    check: bool,
) -> Result<Option<String>> {
    let words = Vec::from_iter(operands.iter().map(|word| word.to_string_lossy()));
    let text = words.join(" ").trim().to_owned();
    match operands {
        [] => Ok(None),
        [file] if shorthand::is_file(file) => Ok(None),
        _ => {
            let read = split(engine, &text, check)
                .and_then(|(position, _)| engine.read_position(position));
            read.with_context(|| {
                format!("cannot read {text}: there is no such file, and it is no position")
            })?;
            Ok(Some(text))
        }
    }
}

pub fn run(given: Option<&Spec>, arguments: &Arguments) -> Result<bool> {
    let named = match arguments.operands.first() {
        Some(word) => shorthand::game_in(word, given)?,
        None => None,
    };
    let operands = &arguments.operands[usize::from(named.is_some())..];
    let game = named.or(given.cloned()).unwrap_or_else(games::usual);
    let mut engine = games::open(&game)?;
    let mut options = Options {
        multi_pv: if arguments.all_moves { usize::MAX } else { 1 },
        own_book: !arguments.no_book,
        ..resources::options(arguments.threads, arguments.hash)?
    };
    if let Some(path) = &arguments.book {
        options.load_book(engine.abilities(), path)?;
    }
    let (lines, progress) = match typed_position(engine.as_mut(), operands, arguments.check)? {
        Some(text) => (
            Lines::new(Box::new(Cursor::new(text))),
            ProgressBar::hidden(),
        ),
        None => {
            let file = operands.first().map(PathBuf::as_path);
            (Lines::open(file)?, progress_bar(file)?)
        }
    };
    let mut total = 0;
    let mut failed = 0;
    // A spreadsheet saves an empty row as commas.
    let is_filled = |(_, line): &(usize, Result<String>)| {
        !line
            .as_ref()
            .is_ok_and(|line| line.chars().all(is_separator))
    };
    for (number, line) in lines.filter(is_filled) {
        total += 1;
        if let Err(error) = line.and_then(|line| {
            solve_line(
                &mut engine,
                without_comment(&line),
                arguments,
                &options,
                &progress,
            )
        }) {
            progress.suspend(|| complain(&format!("error: line {number}: {error:#}")));
            failed += 1;
        }
        progress.inc(1);
    }
    progress.finish_and_clear();
    if arguments.check {
        ensure!(total > 0, "there is no position to check");
        complain(&format!(
            "{} of {total} positions are right",
            total - failed
        ));
    }
    Ok(failed == 0)
}

/// A bar for a file whose lines can be counted beforehand, a spinner for a pipe, and nothing where
/// stderr is no terminal or someone is typing the positions.
fn progress_bar(file: Option<&Path>) -> Result<ProgressBar> {
    use std::io::{IsTerminal, stderr, stdin};
    if !stderr().is_terminal() || (file.is_none() && stdin().is_terminal()) {
        return Ok(ProgressBar::hidden());
    }
    let (bar, template) = match file.filter(|file| file.is_file()) {
        Some(file) => (
            ProgressBar::new(Lines::open(Some(file))?.count() as u64),
            "{wide_bar} {pos}/{len} {elapsed}, {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "{spinner} {pos} solved in {elapsed}",
        ),
    };
    bar.set_style(ProgressStyle::with_template(template)?);
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}

/// The position on a line, and the score that it is expected to have.
fn split<'a>(engine: &dyn Engine, line: &'a str, check: bool) -> Result<(&'a str, Option<f64>)> {
    if let Some((position, score)) = engine.split_expected(line) {
        return Ok((position, Some(score)));
    }
    if !check {
        return Ok((line, None));
    }
    let (position, last) = line.rsplit_once(is_separator).unwrap_or(("", line));
    match last.parse::<f64>() {
        Ok(score) if score.is_finite() && !position.is_empty() => {
            Ok((position.trim_end_matches(is_separator), Some(score)))
        }
        _ => bail!(
            "--check needs a position and then its score, not {}",
            quoted(line)
        ),
    }
}

fn solve_line(
    engine: &mut Box<dyn Engine>,
    line: &str,
    arguments: &Arguments,
    options: &Options,
    progress: &ProgressBar,
) -> Result<()> {
    let hinted = |error| with_title_hint(error, line);
    let (position, expected) = split(engine.as_ref(), line, arguments.check).map_err(hinted)?;
    if arguments.cold {
        engine.new_game();
    }
    engine.read_position(position).map_err(hinted)?;
    let solved = solve(engine.as_mut(), arguments, options)?;
    progress.suspend(|| say(&describe(position, &solved, arguments)));
    match expected
        .filter(|_| arguments.check)
        .map(|score| as_asked(score, arguments))
    {
        // Scores with a fraction come rounded in problem files.
        Some(expected) if (expected - solved.score).abs() > 1e-4 => {
            bail!(
                "the score is {}, but {} was expected",
                score_text(solved.score),
                score_text(expected)
            )
        }
        _ => Ok(()),
    }
}

fn as_asked(score: f64, arguments: &Arguments) -> f64 {
    if arguments.weak && score != 0.0 {
        score.signum()
    } else {
        score
    }
}

fn solve(engine: &mut dyn Engine, arguments: &Arguments, options: &Options) -> Result<Solved> {
    // At the edge of a book a score is known, while a best move would take a search.
    let books = engine
        .books()
        .filter(|_| !arguments.json && !arguments.all_moves);
    if let Some(score) =
        books.and_then(|books| books.solved_books()?.book_score(options.book(Some(books))?))
    {
        return Ok(Solved {
            score: as_asked(score, arguments),
            ..Solved::default()
        });
    }
    let limits = Limits::solve(if arguments.weak {
        Goal::Outcome
    } else {
        Goal::Score
    });
    let started = Instant::now();
    let verdict = engine.think(&limits, options)?;
    let time = started.elapsed();
    let unproven = "no proof was found within the limits of depth and memory";
    let mut moves = Vec::new();
    for mut variation in verdict.variations {
        let score = match variation.score {
            Score::Proven { value, .. } => as_asked(value, arguments),
            Score::Decided(value) if arguments.weak => f64::from(value.signum()),
            _ => bail!(unproven),
        };
        moves.push((variation.moves.swap_remove(0), score));
    }
    ensure!(
        !arguments.all_moves || moves.len() == engine.legal_moves().len(),
        unproven
    );
    let score = moves
        .first()
        .map(|&(_, score)| score)
        .or(engine.final_score())
        .context(unproven)?;
    Ok(Solved {
        score: as_asked(score, arguments),
        moves,
        nodes: verdict.nodes,
        time,
    })
}

fn describe(position: &str, solved: &Solved, arguments: &Arguments) -> String {
    let listed = if arguments.all_moves {
        &solved.moves[..]
    } else {
        &[]
    };
    if !arguments.json {
        let moves: String = listed
            .iter()
            .map(|(name, score)| format!(" {name}:{}", score_text(*score)))
            .collect();
        return format!("{position} {}{moves}", score_text(solved.score));
    }

    let mut object = json!({
        "position": position,
        "score": json_number(solved.score),
        "best": solved.moves.first().map(|(name, _)| name),
        "nodes": solved.nodes,
        "seconds": solved.time.as_secs_f64(),
    });
    if arguments.all_moves {
        object["moves"] = Value::from_iter(
            listed
                .iter()
                .map(|(name, score)| json!({ "move": name, "score": json_number(*score) })),
        );
    }
    object.to_string()
}
