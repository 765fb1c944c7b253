//! Records for the page, which sends and gets their text and never a path.

use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde::Deserialize;
use serde_json::{Value, json};

use super::restrictions::admit_game;
use super::socket::Socket;
use crate::arena::read_collection;
use crate::game::Spec;
use crate::games;
use crate::record::{Collection, Format, Opened, OutlineNode, Record, RecordedGame, pgn};

/// The games in one page of a collection's list.
const LIST_LENGTH: usize = 50;

/// The file that `anyply gui` was started with.
pub struct GivenFile {
    pub name: String,
    pub collection: Collection,
    /// The game to show first.
    pub number: usize,
    /// What fills in all that a record leaves open.
    pub usual: Spec,
}

/// A game of a file.
#[derive(Deserialize)]
struct Source {
    /// The file in base64url, or nothing for the given one.
    data: Option<String>,
    number: usize,
    /// The game on the table, for a bare list of moves that fits no other.
    usual: String,
}

#[derive(Deserialize)]
struct Game {
    spec: String,
    start: Option<String>,
    tree: Vec<OutlineNode>,
    players: [String; 2],
    /// `1-0` is a win for the first player.
    result: String,
    #[serde(default)]
    margin: String,
    /// Where the game was opened from. All that the page does not show is taken from there.
    source: Option<Source>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Request {
    Open(Source),
    /// The page of the list that holds this game.
    List(Source),
    Save(Game),
}

fn admitted(spec: &str) -> Result<Spec> {
    let spec = spec.parse()?;
    admit_game(&spec).map(|()| spec)
}

struct File<'a> {
    collection: &'a Collection,
    usual: Spec,
    on_table: Spec,
}

impl File<'_> {
    fn open(&self, number: usize) -> Result<Opened> {
        self.collection
            .open_or_else_as(number, &self.usual, &self.on_table)
    }

    fn game(&self, number: usize) -> Result<Value> {
        let Opened { record, game, .. } = self.open(number)?;
        let outline = record.outline()?;
        Ok(json!({
            "game": {
                "spec": outline.spec,
                "start": outline.start,
                "tree": outline.nodes,
                "players": game.players,
                "result": pgn::result_text(game.result),
            },
            "count": self.collection.count(),
            "notes": outline.notes,
            "information": record.information(),
        }))
    }

    fn list(&self, number: usize) -> Value {
        let count = self.collection.count();
        let first = number.min(count).saturating_sub(1) / LIST_LENGTH * LIST_LENGTH + 1;
        let row = |number: usize| match self.open(number) {
            Ok(Opened { record, game, .. }) => {
                let result = record
                    .score()
                    .unwrap_or_else(|| pgn::result_text(game.result).to_owned());
                json!({ "number": number, "players": game.players, "result": result })
            }
            Err(error) => json!({ "number": number, "fault": format!("{error:#}") }),
        };
        json!({ "count": count, "games": Value::from_iter((first..=count).take(LIST_LENGTH).map(row)) })
    }
}

impl Source {
    fn with_file(
        &self,
        given: Option<&GivenFile>,
        act: impl FnOnce(File<'_>) -> Result<Value>,
    ) -> Result<Value> {
        let (on_table, sent) = (admitted(&self.usual)?, self.data.as_ref());
        let Some(data) = sent else {
            let given = given.context("the server was started with no file")?;
            return act(File {
                collection: &given.collection,
                usual: given.usual.clone(),
                on_table,
            });
        };
        let bytes = (URL_SAFE_NO_PAD.decode(data)).context("the file is not in base64url")?;
        act(File {
            collection: &read_collection(bytes, None)?,
            usual: games::usual(),
            on_table,
        })
    }
}

fn download(record: &Record, text: &str) -> Value {
    let extension = match record.format {
        Format::Pgn => "pgn",
        Format::Sgf => "sgf",
    };
    json!({ "name": format!("{}.{extension}", record.spec.name()), "text": text })
}

fn save(game: Game, given: Option<&GivenFile>) -> Result<Value> {
    let result = pgn::result_named(&game.result);
    if let Some(source) = &game.source {
        return source.with_file(given, |file| {
            let opened = file.open(source.number)?;
            let mut record = opened.record.with_outline(&game.tree)?;
            if result.is_some() && record.result().is_none() {
                record.set_result(result, &game.margin);
            }
            Ok(download(&record, &opened.text_with(&record)))
        });
    }
    let bare = RecordedGame {
        players: game.players,
        result,
        margin: game.margin,
        ..RecordedGame::new(admitted(&game.spec)?, game.start, Vec::new())
    };
    let record = Record::of_game(&bare, Format::usual_for(&bare.spec))?.with_outline(&game.tree)?;
    Ok(download(&record, &record.text()))
}

fn answer(message: &str, given: Option<&GivenFile>) -> Result<Value> {
    match serde_json::from_str(message)? {
        Request::Open(source) => source.with_file(given, |file| file.game(source.number)),
        Request::List(source) => source.with_file(given, |file| Ok(file.list(source.number))),
        Request::Save(game) => save(game, given),
    }
}

pub fn serve(socket: Socket, given: Option<&GivenFile>) -> Result<()> {
    let sender = socket.sender();
    for message in socket {
        let reply = answer(&message, given)
            .unwrap_or_else(|error| json!({ "error": format!("{error:#}") }));
        sender.send(&reply.to_string());
    }
    Ok(())
}
