//! The results file: a line of JSON for the settings, then one for each game.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::played::Played;
use super::setup::{MAX_ENGINES, Setup, Shard};
use crate::io::input::{Lines, is_utf16, quoted};
use crate::io::output::Appender;

const FORMAT: &str = "anyply-match";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    shard: [u64; 2],
    settings: Setup,
}

impl Header {
    fn new(setup: &Setup, shard: Shard) -> Self {
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            shard: [shard.index, shard.count],
            settings: setup.clone(),
        }
    }

    fn parse(line: &str) -> Result<Self> {
        let value: Value = serde_json::from_str(line).unwrap_or_default();
        ensure!(
            value["format"] == FORMAT,
            "this is no results file of anyply match"
        );
        ensure!(
            value["version"] == VERSION,
            "the file has version {}, and this program reads version {VERSION}",
            value["version"]
        );
        let header: Self = serde_json::from_value(value)?;
        ensure!(
            (2..=MAX_ENGINES).contains(&header.settings.engines.len()),
            "a match has 2 to {MAX_ENGINES} engines"
        );
        Ok(header)
    }
}

/// The first setting in which two differ.
fn difference(path: &str, theirs: &Value, ours: &Value) -> Option<String> {
    match (theirs, ours) {
        (Value::Object(theirs), Value::Object(_)) => (theirs.iter())
            .find_map(|(key, value)| difference(&format!("{path}.{key}"), value, &ours[key])),
        (Value::Array(theirs), Value::Array(ours))
            if theirs.len() == ours.len() && theirs.iter().all(Value::is_object) =>
        {
            (1..)
                .zip(theirs.iter().zip(ours))
                .find_map(|(number, (theirs, ours))| {
                    difference(&format!("{path}.{number}"), theirs, ours)
                })
        }
        _ if theirs == ours => None,
        _ => Some(format!(
            "{} is {} there and {} here",
            path.trim_start_matches(".settings").trim_start_matches('.'),
            quoted(&theirs.to_string()),
            quoted(&ours.to_string())
        )),
    }
}

pub struct Contents {
    header: Header,
    pub games: Vec<Played>,
    /// Whether the last line breaks off.
    pub is_torn: bool,
}

impl Contents {
    pub fn setup(&self) -> &Setup {
        &self.header.settings
    }
}

pub fn read(path: &Path) -> Result<Contents> {
    let mut lines = Lines::open(Some(path))?.peekable();
    let (number, first) = lines.next().context("the file is empty")?;
    let mut contents = Contents {
        header: (first.and_then(|line| Header::parse(&line)))
            .with_context(|| format!("line {number}"))?,
        games: Vec::new(),
        is_torn: false,
    };
    while let Some((number, line)) = lines.next() {
        // Shards joined by `cat` repeat the header.
        if let Some(header) = line.as_ref().ok().filter(|line| line.contains(FORMAT))
            && let Ok(header) = Header::parse(header)
        {
            check_same(&header.settings, &contents.header.settings)?;
            continue;
        }
        match line.and_then(|line| Ok(serde_json::from_str::<Played>(&line)?)) {
            Ok(game) => {
                check_belongs(&game, &contents.header.settings)
                    .with_context(|| format!("line {number}"))?;
                contents.games.push(game);
            }
            Err(error) if lines.peek().is_none() && breaks_off(&error) => contents.is_torn = true,
            Err(error) => return Err(error.context(format!("line {number} is no game"))),
        }
    }
    Ok(contents)
}

/// A line can also break off inside a character, and is then no text at all.
fn breaks_off(error: &anyhow::Error) -> bool {
    (error.downcast_ref::<serde_json::Error>()).is_none_or(serde_json::Error::is_eof)
}

fn check_belongs(game: &Played, setup: &Setup) -> Result<()> {
    let plays = |name: &String| setup.engines.iter().any(|engine| engine.name == *name);
    ensure!(
        (1..=setup.games(Shard::WHOLE)).contains(&game.number)
            && game.first != game.second
            && plays(&game.first)
            && plays(&game.second)
            && game.opening <= game.moves.len(),
        "game {} does not belong to this match",
        game.number
    );
    Ok(())
}

pub fn check_same(theirs: &impl Serialize, ours: &impl Serialize) -> Result<()> {
    // Reading a fraction back can change its last digit.
    let ours: Value = serde_json::from_str(&serde_json::to_string(ours)?)?;
    match difference("", &json!(theirs), &ours) {
        Some(difference) => bail!("the file is from other settings: {difference}"),
        None => Ok(()),
    }
}

/// Counts each game once, and gives how many of the repeats went differently.
pub fn collect(games: Vec<Played>, into: &mut BTreeMap<u64, Played>) -> usize {
    let mut conflicts = 0;
    for game in games {
        match into.entry(game.number) {
            Entry::Vacant(place) => drop(place.insert(game)),
            Entry::Occupied(kept) => {
                let kept = kept.get();
                conflicts += usize::from((&kept.moves, kept.result) != (&game.moves, game.result));
            }
        }
    }
    conflicts
}

/// A results file that is open for more games.
pub struct Journal {
    file: Appender,
    path: PathBuf,
}

impl Journal {
    /// Starts the file or takes it up again, and gives the games that it holds.
    pub fn open(path: &Path, setup: &Setup, shard: Shard) -> Result<(Self, BTreeMap<u64, Played>)> {
        let journal = Self {
            file: Appender::open(path)?,
            path: path.to_owned(),
        };
        let games = (journal.take_up(&Header::new(setup, shard)))
            .with_context(|| format!("cannot resume {}, which is left as it is", path.display()))?;
        Ok((journal, games))
    }

    fn take_up(&self, header: &Header) -> Result<BTreeMap<u64, Played>> {
        let mut games = BTreeMap::new();
        // /dev/null and pipes hold nothing to resume.
        if !self.path.is_file() {
            return self.append(header).map(|()| games);
        }
        self.file.lock()?;
        let (whole_lines, tail) = self.split_tail()?;
        if whole_lines == 0 && serde_json::to_vec(header)?.starts_with(&tail) {
            self.file.truncate(0)?;
            return self.append(header).map(|()| games);
        }
        let contents = read(&self.path)?;
        check_same(&contents.header, header)?;
        ensure!(
            !contents.is_torn || !tail.is_empty(),
            "its last line is no game"
        );
        if contents.is_torn {
            self.file.truncate(whole_lines)?;
        } else if !tail.is_empty() {
            self.file.append(b"\n")?;
        }
        collect(contents.games, &mut games);
        Ok(games)
    }

    /// The length of the file up to its last line end, and the bytes after that.
    fn split_tail(&self) -> Result<(u64, Vec<u8>)> {
        let mut source = BufReader::new(File::open(&self.path)?);
        ensure!(
            !is_utf16(source.fill_buf()?),
            "it has been saved as UTF-16, and games are added in UTF-8"
        );
        let (mut length, mut line) = (0, Vec::new());
        while source.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            length += line.len() as u64;
            line.clear();
        }
        let whole = line
            .iter()
            .rposition(|&byte| byte == b'\r')
            .map_or(0, |end| end + 1);
        Ok((length + whole as u64, line.split_off(whole)))
    }

    pub fn append(&self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        self.file.append(line.as_bytes())
    }
}
