//! The results file: a line of JSON for the settings, then one for each game.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fs::{File, TryLockError};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::archive::{self, Archive};
use super::played::Played;
use super::process::open_to_append;
use super::setup::{Setup, Shard};
use super::standings::Standings;
use crate::input::{Lines, quoted};
use crate::output::{complain, say};
use crate::record::pgn;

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
        let header: Self = serde_json::from_value(value).context("line 1")?;
        ensure!(header.settings.engines.len() >= 2, "line 1 lacks engines");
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

struct Contents {
    header: Header,
    games: Vec<Played>,
    /// Whether the last line breaks off.
    is_torn: bool,
}

fn read(path: &Path) -> Result<Contents> {
    let mut lines = Lines::open(Some(path))?.peekable();
    let (_, first) = lines.next().context("the file is empty")?;
    let mut contents = Contents {
        header: Header::parse(&first?)?,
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

fn check_same(theirs: &impl Serialize, ours: &impl Serialize) -> Result<()> {
    // Reading a fraction back can change its last digit.
    let ours: Value = serde_json::from_str(&serde_json::to_string(ours)?)?;
    match difference("", &json!(theirs), &ours) {
        Some(difference) => bail!("the file is from other settings: {difference}"),
        None => Ok(()),
    }
}

/// Counts each game once, and gives how many of the repeats went differently.
fn collect(games: Vec<Played>, into: &mut BTreeMap<u64, Played>) -> usize {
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
    file: File,
    path: PathBuf,
}

impl Journal {
    /// Starts the file or takes it up again, and gives the games that it holds.
    pub fn open(path: &Path, setup: &Setup, shard: Shard) -> Result<(Self, BTreeMap<u64, Played>)> {
        let mut journal = Self {
            file: open_to_append(path)?,
            path: path.to_owned(),
        };
        let games = (journal.take_up(&Header::new(setup, shard)))
            .with_context(|| format!("cannot resume {}, which is left as it is", path.display()))?;
        Ok((journal, games))
    }

    fn take_up(&mut self, header: &Header) -> Result<BTreeMap<u64, Played>> {
        let mut games = BTreeMap::new();
        // /dev/null and pipes hold nothing to resume.
        if !self.file.metadata()?.is_file() {
            return self.append(header).map(|()| games);
        }
        // Some network file systems cannot lock at all.
        if let Err(TryLockError::WouldBlock) = self.file.try_lock() {
            bail!("another match is writing to it");
        }
        let (whole_lines, tail) = self.split_tail()?;
        if whole_lines == 0 && serde_json::to_vec(header)?.starts_with(&tail) {
            self.file.set_len(0)?;
            return self.append(header).map(|()| games);
        }
        let contents = read(&self.path)?;
        check_same(&contents.header, header)?;
        ensure!(
            !contents.is_torn || !tail.is_empty(),
            "its last line is no game"
        );
        if contents.is_torn {
            self.file.set_len(whole_lines)?;
        } else if !tail.is_empty() {
            self.file.write_all(b"\n")?;
        }
        collect(contents.games, &mut games);
        Ok(games)
    }

    /// The length of the file up to its last line end, and the bytes after that.
    fn split_tail(&self) -> Result<(u64, Vec<u8>)> {
        let mut source = BufReader::new(File::open(&self.path)?);
        ensure!(
            !matches!(source.fill_buf()?, [0xfe | 0xff, ..]),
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

    pub fn append(&mut self, entry: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(entry)? + "\n";
        (self.file.write_all(line.as_bytes()))
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn is_pgn(path: &Path) -> Result<bool> {
    if !path.is_file() {
        return Ok(false);
    }
    let first = Lines::open(Some(path))?.next();
    Ok(first.is_some_and(|(_, line)| line.is_ok_and(|line| pgn::begins_with(&line))))
}

/// The games of several files of one match.
#[derive(Default)]
struct Merger {
    setup: Option<Setup>,
    /// The match's id and its game.
    identity: Option<(String, String)>,
    games: BTreeMap<u64, Played>,
    conflicts: usize,
}

impl Merger {
    fn add_file(&mut self, path: &Path) -> Result<()> {
        if is_pgn(path)? {
            for (identity, game) in archive::read(path)? {
                self.add(identity, vec![game])?;
            }
            return Ok(());
        }
        let contents = read(path)?;
        if contents.is_torn {
            complain(&format!(
                "note: {} breaks off in its last line, which is left out",
                path.display()
            ));
        }
        let setup = contents.header.settings;
        check_same(&setup, self.setup.get_or_insert_with(|| setup.clone()))?;
        self.add((setup.id(), setup.game), contents.games)
    }

    fn add(&mut self, identity: (String, String), games: Vec<Played>) -> Result<()> {
        ensure!(
            *self.identity.get_or_insert_with(|| identity.clone()) == identity,
            "it holds games from a match with other settings"
        );
        self.conflicts += collect(games, &mut self.games);
        Ok(())
    }

    fn write(&self, out: Option<&Path>, pgnout: Option<&Path>) -> Result<()> {
        let setup =
            || (self.setup.as_ref()).context("--out and --pgnout need a results file to read from");
        if let Some(path) = out {
            let (mut journal, held) = Journal::open(path, setup()?, Shard::WHOLE)?;
            let mut missing = self
                .games
                .values()
                .filter(|game| !held.contains_key(&game.number));
            missing.try_for_each(|game| journal.append(game))?;
        }
        if let Some(path) = pgnout {
            Archive::open(path, setup()?, self.games.values())?;
        }
        Ok(())
    }
}

/// Prints the report on the games of all `files`, and adds them to `out` and `pgnout`.
pub fn merge(
    files: &[PathBuf],
    out: Option<&Path>,
    pgnout: Option<&Path>,
    json: bool,
) -> Result<()> {
    let mut merger = Merger::default();
    for path in files {
        merger
            .add_file(path)
            .with_context(|| path.display().to_string())?;
    }
    if merger.conflicts > 0 {
        complain(&format!(
            "note: {} games were played again and went differently; the first of each counts",
            merger.conflicts
        ));
    }
    merger.write(out, pgnout)?;
    let mut standings = match &merger.setup {
        Some(setup) => Standings::new(setup, Shard::WHOLE),
        None => Standings::default(),
    };
    standings.game = merger.identity.unwrap_or_default().1;
    merger.games.values().for_each(|game| standings.add(game));
    say(&standings.render(json));
    Ok(())
}
