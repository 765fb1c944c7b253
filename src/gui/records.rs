//! Reading and writing records for the page, which owns the file. No request depends on another:
//! one splits a file into its games, and each later one brings the text of the games it is about.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::restrictions::admit_game;
use super::{Service, refusal};
use crate::arena::storing::records::read_collection;
use crate::game::{Outcome, Spec};
use crate::games;
use crate::record::{Collection, Format, Opened, OutlineNode, Record, RecordedGame, pgn};
use crate::review::{Judgement, saved};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Format", rename_all = "lowercase")]
enum Extension {
    Pgn,
    Sgf,
}

/// Where the games of a file are.
#[derive(Serialize)]
pub struct Index {
    #[serde(with = "Extension")]
    format: Format,
    /// Each game's first byte, the byte after its last, and its first line.
    games: Vec<[usize; 3]>,
    /// What was assumed in reading the file.
    notes: Vec<String>,
}

fn split(collection: &Collection) -> Result<(Index, String)> {
    let (text, games) = collection.indexed()?;
    let games = games.into_iter();
    let index = Index {
        format: collection.format,
        games: Vec::from_iter(games.map(|(span, line)| [span.start, span.end, line])),
        notes: collection.notes.clone(),
    };
    Ok((index, text))
}

/// The file that `anyply gui` was started with, for a page to take a copy of.
pub struct GivenFile {
    pub name: String,
    /// The game to show first.
    pub number: usize,
    pub index: Index,
    pub text: String,
}

impl GivenFile {
    pub fn new(name: String, collection: &Collection, number: usize) -> Result<Self> {
        let (index, text) = split(collection)?;
        Ok(Self {
            name,
            number,
            index,
            text,
        })
    }
}

/// A game of a file.
#[derive(Deserialize)]
struct Source {
    #[serde(with = "Extension")]
    format: Format,
    text: String,
    line: usize,
    /// What fills in all that the record leaves open.
    usual: String,
    /// The game to try for a bare list of moves that fits no other.
    fallback: String,
}

#[derive(Deserialize)]
struct Ending {
    /// `1-0` is a win for the first player.
    result: String,
    #[serde(default)]
    margin: String,
}

#[derive(Deserialize)]
struct Game {
    spec: String,
    start: Option<String>,
    tree: Vec<OutlineNode>,
    /// The review of each move that has one, by its place in `tree`.
    #[serde(default)]
    reviews: BTreeMap<usize, Judgement>,
    players: [String; 2],
    /// Whether `players` replace the names in the source.
    #[serde(default, rename = "isRenamed")]
    is_renamed: bool,
    /// How the main line ends, unless that is as the source has it.
    ending: Option<Ending>,
    /// Where the game was opened from. All that the page does not show is taken from there.
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    /// A file's bytes, in base64.
    Split(String),
    Open(Source),
    List(Vec<Source>),
    Save(Game),
}

#[derive(Serialize)]
struct Written {
    #[serde(with = "Extension")]
    format: Format,
    text: String,
}

fn admitted(spec: &str) -> Result<Spec> {
    let spec = spec.parse()?;
    admit_game(&spec).map(|()| spec)
}

impl Source {
    fn open(self) -> Result<Opened> {
        let collection = Collection::of_game(self.format, self.text, self.line);
        collection.open_or_else_as(1, &admitted(&self.usual)?, &admitted(&self.fallback)?)
    }
}

/// Go's rules may count dead stones as alive, so there only the record's own word counts.
fn result_of(Opened { record, game, .. }: &Opened) -> Option<Outcome> {
    match games::is_go(&record.spec) {
        true => record.result(),
        false => game.result,
    }
}

/// The game without what a saved review has added to it, and that review by the record's nodes.
fn outline(mut opened: Opened) -> Result<Value> {
    let reviews = saved::take(&mut opened.record);
    let outline = opened.record.outline()?;
    let score = opened.record.score().unwrap_or_default();
    Ok(json!({
        "spec": outline.spec,
        "start": outline.start,
        "tree": outline.nodes,
        "players": opened.game.players,
        "result": pgn::result_text(result_of(&opened)),
        "reviews": reviews,
        "isProblem": opened.record.is_problem(),
        "margin": score.split_once('+').map(|(_, margin)| margin.trim()),
        "notes": outline.notes,
        "information": opened.record.information(),
    }))
}

fn summary(source: Source) -> Value {
    match source.open() {
        Ok(opened) => {
            let result = pgn::result_text(result_of(&opened)).to_owned();
            json!({ "players": opened.game.players, "result": opened.record.score().unwrap_or(result) })
        }
        Err(error) => json!({ "fault": format!("{error:#}") }),
    }
}

fn save(game: Game) -> Result<Written> {
    let edit = |record: &Record| {
        let mut bare = record.clone();
        saved::take(&mut bare);
        let (mut edited, ids) = bare.with_outline(&game.tree)?;
        if game.is_renamed {
            edited.rename_players(&game.players);
        }
        // In SGF a variation may state a result of its own.
        let has_own_result = edited.score() != record.score();
        if let Some(Ending { result, margin }) = &game.ending
            && (result != "*" || !has_own_result)
        {
            edited.replace_result(pgn::result_named(result), margin);
        }
        let by_node = |(place, judgement): (&usize, &Judgement)| {
            Some(((*ids.get(*place)?)?, judgement.clone()))
        };
        saved::write(
            &mut edited,
            &game.reviews.iter().filter_map(by_node).collect(),
        )?;
        anyhow::Ok(edited)
    };
    if let Some(source) = game.source {
        let opened = source.open()?;
        return Ok(Written {
            format: opened.record.format,
            text: opened.text_with(&edit(&opened.record)?),
        });
    }
    let bare = RecordedGame {
        players: game.players.clone(),
        ..RecordedGame::new(admitted(&game.spec)?, game.start, Vec::new())
    };
    let format = Format::usual_for(&bare.spec);
    let text = edit(&Record::of_game(&bare, format)?)?.text();
    Ok(Written { format, text })
}

fn answer(message: &str) -> Result<Value> {
    Ok(match serde_json::from_str(message)? {
        Request::Split(data) => {
            let bytes = STANDARD.decode(data).context("the file is not in base64")?;
            let (index, text) = split(&read_collection(bytes, None, &games::usual())?)?;
            json!({ "index": index, "text": text })
        }
        Request::Open(source) => outline(source.open()?)?,
        Request::List(sources) => sources.into_iter().map(summary).collect(),
        Request::Save(game) => json!(save(game)?),
    })
}

pub struct Records;

impl Service for Records {
    fn answer(&self, message: &str, say: &dyn Fn(&str)) {
        say(&answer(message).unwrap_or_else(refusal).to_string());
    }
}
