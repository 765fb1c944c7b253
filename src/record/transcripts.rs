//! Files with a game on each line, or in a column of a table, turned into PGN-style text.

use std::cmp::Reverse;

use super::MAX_GAMES;
use super::meaning::UNNAMED_GAMES;
use super::pgn::{self, FAULT_TAG};
use crate::engine::Engine;
use crate::game::Spec;
use crate::games;
use crate::io::input::{self, items};

/// The number of lines sampled to detect the kind of file.
const SAMPLE: usize = 10;
/// A line with fewer moves is more likely a part of one game.
const MIN_PLIES: usize = 3;
/// The columns that keep their names as tags. Any other `XY` becomes the tag `CSV_XY`.
const TAGS: [&str; 6] = ["Event", "Site", "Date", "Round", "White", "Black"];

/// Splits a line into an optional start position and its moves, which Edax separates by a semicolon.
/// In an `.obf` problem, what follows the semicolon is the scores of the moves.
fn start_and_moves<'a>(engine: &dyn Engine, line: &'a str) -> (Option<&'a str>, &'a str) {
    match line.split_once(';') {
        Some((start, _)) if scores(engine, line).is_some() => (Some(start.trim()), ""),
        Some((start, moves)) if engine.looks_like_fen(start) => (Some(start.trim()), moves),
        _ => (None, line),
    }
}

/// The scores of the moves in an `.obf` problem, such as `G8:+18; H1:+12;`.
fn scores<'a>(engine: &dyn Engine, line: &'a str) -> Option<&'a str> {
    let (_, scores) = line.split_once(';')?;
    engine.split_expected(line).map(|_| scores.trim())
}

/// Whether `text` is a whole game of its own.
fn is_game(engine: &mut dyn Engine, text: &str) -> bool {
    let (start, moves) = start_and_moves(engine, text);
    engine.set_position(start, moves).is_ok()
        && (start.is_some() || engine.history().len() >= MIN_PLIES)
}

fn is_heading(text: &str) -> bool {
    let is_word = |word: &str| input::is_word(word) || word.eq_ignore_ascii_case("moves");
    text.split(['_', ' ']).any(is_word)
}

fn are_mostly_games<'a>(engine: &mut dyn Engine, texts: impl Iterator<Item = &'a str>) -> bool {
    let sample = Vec::from_iter(texts.take(SAMPLE));
    2 * sample.iter().filter(|text| is_game(engine, text)).count() > sample.len()
}

fn game<'a>(
    engine: &mut dyn Engine,
    spec: &Spec,
    text: &str,
    tags: impl Iterator<Item = (&'a str, String)>,
) -> String {
    let (start, moves) = start_and_moves(engine, text);
    let fault = engine
        .set_position(start, "")
        .err()
        .map(|error| format!("{error:#}"));
    let names = items(moves).flat_map(|word| engine.split_moves(word));
    let moves = Vec::from_iter(names.map(|name| (name.to_owned(), String::new())));
    let ours = [
        ("Game", spec.to_string()),
        ("FEN", start.unwrap_or_default().to_owned()),
        (
            "Scores",
            scores(engine, text).unwrap_or_default().to_owned(),
        ),
        (FAULT_TAG, fault.unwrap_or_default()),
    ];
    pgn::converted(tags.chain(ours), &moves, engine.side_to_move())
}

fn of_lines(engine: &mut dyn Engine, spec: &Spec, lines: &[&str]) -> Option<String> {
    let first = lines.first()?;
    if is_heading(first) && !is_game(engine, first) {
        return None;
    }
    let has_start = start_and_moves(engine, first).0.is_some();
    let games = lines.iter().take(MAX_GAMES + 1);
    ((has_start || lines.len() > 1) && are_mostly_games(engine, lines.iter().copied())).then(|| {
        games
            .map(|line| game(engine, spec, line, std::iter::empty()))
            .collect()
    })
}

fn tag_name(heading: &str) -> String {
    match TAGS.iter().find(|tag| tag.eq_ignore_ascii_case(heading)) {
        Some(tag) => (*tag).to_owned(),
        None => format!(
            "CSV_{}",
            heading.replace(|letter: char| !letter.is_alphanumeric(), "_")
        ),
    }
}

/// The rows that hold anything, without any title above a table of several columns.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = csv::StringRecord> {
    let filled = |row: &csv::StringRecord| row.iter().filter(|cell| !cell.is_empty()).count();
    let all = || {
        let reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .comment(Some(b'#'))
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        (reader.into_records().flatten()).filter(move |row| filled(row) > 0)
    };
    let is_wide = all().take(SAMPLE).any(|row| filled(&row) > 1);
    all().skip_while(move |row| {
        is_wide && filled(row) == 1 && (is_heading(&row[0]) || &row[0] == "sep=")
    })
}

/// A column of a table that holds games.
#[derive(Clone, Copy)]
struct Column {
    delimiter: u8,
    table_width: usize,
    index: usize,
    length: usize,
}

fn columns_of_games(engine: &mut dyn Engine, text: &str, delimiter: u8) -> Vec<Column> {
    let sample = Vec::from_iter(rows(text, delimiter).take(SAMPLE));
    let cells = |index: usize| (sample[1..].iter()).map(move |row| row.get(index).unwrap_or(""));
    let table_width = sample.first().map_or(0, csv::StringRecord::len);
    (0..table_width)
        .filter(|&index| are_mostly_games(engine, cells(index)))
        .map(|index| Column {
            delimiter,
            table_width,
            index,
            length: cells(index).map(str::len).sum(),
        })
        .collect()
}

fn of_table(engine: &mut dyn Engine, spec: &Spec, text: &str, column: Column) -> Option<String> {
    let delimiter = column.delimiter;
    let column = column.index;
    let first = rows(text, delimiter).next()?;
    let has_header = !is_game(engine, &first[column]);
    // A first line of moves that the rules refuse is a faulty game, and no header.
    if has_header && !is_heading(&first[column]) {
        return None;
    }
    let name = |(index, heading): (usize, &str)| match has_header {
        true => tag_name(heading),
        false => format!("CSV_{}", index + 1),
    };
    let names = Vec::from_iter(first.iter().enumerate().map(name));
    let of_row = |row: csv::StringRecord| {
        let others = names
            .iter()
            .zip(&row)
            .enumerate()
            .filter(|&(index, _)| index != column);
        let tags = others.map(|(_, (name, cell))| (name.as_str(), cell.to_owned()));
        game(engine, spec, row.get(column).unwrap_or_default(), tags)
    };
    Some(
        rows(text, delimiter)
            .skip(usize::from(has_header))
            .take(MAX_GAMES + 1)
            .map(of_row)
            .collect(),
    )
}

/// Converts the games, unless the text is PGN or a single list of moves. They are read as `usual`
/// and, if that is the default game, also tried as each of `UNNAMED_GAMES`.
pub fn to_pgn(text: &str, usual: &Spec) -> Option<String> {
    let statements = || {
        text.lines()
            .map(input::without_comment)
            .map(str::trim)
            .filter(|line| !line.is_empty())
    };
    // In PGN a result ends each game.
    let has_result = |line: &str| {
        line.split_whitespace()
            .any(|word| word == "*" || pgn::result_named(word).is_some())
    };
    if pgn::is_in(statements()) || statements().take(SAMPLE).any(has_result) {
        return None;
    }
    let others = UNNAMED_GAMES
        .map(Spec::named)
        .into_iter()
        .filter(|_| *usual == games::usual());
    let specs = std::iter::once(usual.self_contained().ok()?).chain(others);
    let mut engines =
        Vec::from_iter(specs.filter_map(|spec| Some((games::open(&spec).ok()?, spec))));
    let lines = Vec::from_iter(statements());
    let whole = lines.join(" ");
    if engines
        .iter_mut()
        .any(|(engine, _)| engine.set_position(None, &whole).is_ok())
    {
        return None;
    }
    let mut by_line = engines.iter_mut();
    if let Some(games) = by_line.find_map(|(engine, spec)| of_lines(engine.as_mut(), spec, &lines))
    {
        return Some(games);
    }
    let mut columns = Vec::new();
    for (place, (engine, _)) in engines.iter_mut().enumerate() {
        for &delimiter in b",;\t" {
            let found = columns_of_games(engine.as_mut(), text, delimiter);
            columns.extend(found.into_iter().map(|column| (place, column)));
        }
    }
    // The right delimiter gives the most columns. The longest of them counts, as an id can look like a short game.
    let rank = |(_, column): &(usize, Column)| Reverse((column.table_width, column.length));
    let (place, column) = columns.into_iter().min_by_key(rank)?;
    let (engine, spec) = &mut engines[place];
    of_table(engine.as_mut(), spec, text, column)
}
