//! A match's games as records: PGN-style text, or for Go also SGF.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::finished_game::FinishedGame;
use super::outputs::Outputs;
use super::results::Header;
use crate::arena::setup::Setup;
use crate::arena::setup::scoring::{fits_result, stored_count};
use crate::driver::config::EngineConfig;
use crate::driver::programs::Fingerprint;
use crate::driver::{MoveInfo, Termination};
use crate::engine::Engine;
use crate::game::Spec;
use crate::games;
use crate::io::input;
use crate::record::{Collection, Format, Record, RecordedGame};

/// The comment on a move of the opening.
const BOOK: &str = "book";
pub const USUAL_EVENT: &str = "anyply match";
/// The SGF property for PGN's `Run` tag.
pub const RUN_PROPERTY: &str = "XR";

/// What the records of one match have in common.
#[derive(Clone, Default)]
pub struct Heading {
    pub id: String,
    pub game: String,
    /// The run id of the results file, if there is one.
    pub run: Option<String>,
    pub event: Option<String>,
    site: Option<String>,
    /// Indexed by the engine's name.
    pub time_controls: HashMap<String, String>,
    /// The fingerprints of the engines that were given no name.
    pub fingerprints: BTreeMap<String, Fingerprint>,
}

impl Heading {
    pub fn new(setup: &Setup) -> Self {
        let engines = setup.engines.iter();
        Self {
            id: setup.id(),
            game: setup.game.clone(),
            time_controls: (engines.map(|engine| (engine.name.clone(), engine.time_control())))
                .collect(),
            ..Self::default()
        }
    }

    pub fn of_run(header: &Header) -> Self {
        let fingerprint = |engine: &EngineConfig| {
            let print = Fingerprint::of(engine, header.programs.get(&engine.name))?;
            Some((engine.name.clone(), print))
        };
        Self {
            run: header.run.clone(),
            event: header.event.clone(),
            fingerprints: header
                .settings
                .engines
                .iter()
                .filter_map(fingerprint)
                .collect(),
            ..Self::new(&header.settings)
        }
    }

    /// Whether no name that both have is known to stand for different engines.
    pub fn has_engines_like(&self, other: &Self) -> bool {
        (self.fingerprints.iter()).all(|(name, ours)| {
            other
                .fingerprints
                .get(name)
                .is_none_or(|theirs| ours.is_like(theirs))
        })
    }

    pub fn rename(&mut self, engine: &str, new_name: &str) {
        let control = self.time_controls.remove(engine);
        (self.time_controls).extend(control.map(|control| (new_name.to_owned(), control)));
        self.fingerprints.remove(engine);
    }

    /// Adds what another file says about the same match.
    pub fn absorb(&mut self, other: Self) {
        self.event = self.event.take().or(other.event);
        self.site = self.site.take().or(other.site);
        self.time_controls.extend(other.time_controls);
        for (name, print) in other.fingerprints {
            self.fingerprints.entry(name).or_insert(print);
        }
    }

    pub fn titled(self, outputs: &Outputs) -> Self {
        Self {
            event: outputs.event.clone().or(self.event),
            site: outputs.site.clone().or(self.site),
            ..self
        }
    }

    pub fn text(&self, game: &FinishedGame, format: Format) -> Result<String> {
        let mut line = RecordedGame {
            players: [game.first.clone(), game.second.clone()],
            result: Some(game.result),
            ..RecordedGame::new(
                Spec::from_record(&self.game)?,
                game.fen.clone(),
                game.moves.clone(),
            )
        };
        if format == Format::Sgf {
            line.margin = margin(game, &line).with_context(|| format!("game {}", game.number))?;
        }
        let mut record = Record::of_game(&line, format)?;
        match format {
            Format::Pgn => record.set_tags(&self.tags(game, &record)),
            Format::Sgf => {
                for (name, text) in self
                    .properties(game)
                    .iter()
                    .filter(|(_, text)| !text.is_empty())
                {
                    record.tree.set_info(name, text);
                }
            }
        }
        let book = std::iter::repeat_n(BOOK.to_owned(), game.opening);
        let comments = book.chain(game.notes.iter().map(ToString::to_string));
        for (node, comment) in (1..=game.moves.len()).zip(comments) {
            record.set_comment(node, &comment);
        }
        Ok(record.text())
    }

    fn properties(&self, game: &FinishedGame) -> [(&'static str, String); 7] {
        let ending = format!("{}: {}", game.termination, game.reason.replace('\n', " "));
        [
            ("EV", self.event.clone().unwrap_or(USUAL_EVENT.to_owned())),
            ("PC", self.site.clone().unwrap_or_default()),
            (
                "DT",
                game.date.clone().unwrap_or_default().replace('.', "-"),
            ),
            (RUN_PROPERTY, self.run.clone().unwrap_or_default()),
            ("RO", game.round.to_string()),
            ("GN", format!("match {}, game {}", self.id, game.number)),
            ("GC", ending.trim_end_matches(": ").to_owned()),
        ]
    }

    fn tags(&self, game: &FinishedGame, record: &Record) -> Vec<(&'static str, String)> {
        let colours = record.colours();
        let [white, black] = colours.white_first([&game.first, &game.second]);
        let mut tags = vec![
            (
                "Event",
                self.event.clone().unwrap_or(USUAL_EVENT.to_owned()),
            ),
            ("Site", self.site.clone().unwrap_or_default()),
            ("Date", game.date.clone().unwrap_or_default()),
            ("Round", game.round.to_string()),
            ("White", white.clone()),
            ("Black", black.clone()),
            ("Result", colours.result_text(Some(game.result)).to_owned()),
            ("Game", self.game.clone()),
            ("Match", self.id.clone()),
            ("Run", self.run.clone().unwrap_or_default()),
            ("GameNumber", game.number.to_string()),
            ("Termination", game.termination.to_string()),
            ("Reason", game.reason.clone()),
            ("Dead", game.dead.join(" ")),
            ("FEN", game.fen.clone().unwrap_or_default()),
        ];
        // Games stored without a date get none of the newer tags, so that their existing records still match.
        if game.date.is_some() {
            let control = |name| self.time_controls.get(name).cloned().unwrap_or_default();
            tags.extend(match [white, black].map(control) {
                [white, black] if white == black => vec![("TimeControl", white)],
                [white, black] => vec![("WhiteTimeControl", white), ("BlackTimeControl", black)],
            });
            for (tag, name) in [("WhiteEngine", white), ("BlackEngine", black)] {
                tags.extend(self.fingerprints.get(name).map(|print| (tag, print.tag())));
            }
        }
        tags
    }
}

/// What SGF writes after the winner of a game of Go.
fn margin(game: &FinishedGame, line: &RecordedGame) -> Result<String> {
    Ok(match game.termination {
        Termination::Resignation => "R".to_owned(),
        Termination::TimeForfeit => "T".to_owned(),
        other if other.is_fault() => "F".to_owned(),
        Termination::Adjudication | Termination::PlyCap => String::new(),
        _ => {
            let engine = line.engine_after(line.moves.len())?;
            let board = engine.go_board().context("only Go is written as SGF")?;
            let count = stored_count(board, &game.dead, game.result)?;
            count.map_or_else(String::new, |count| count.lead.abs().to_string())
        }
    })
}

/// A game, and the match that it is from.
pub type Entry<'a> = (&'a Heading, &'a FinishedGame);

/// The games of a file, checked against the rules, each with what it says about its match.
pub fn read(path: &Path) -> Result<Vec<(Heading, FinishedGame)>> {
    let collection = Collection::new(Format::Pgn, input::read_text(Some(path))?);
    ensure!(collection.count() > 0, "there is no game in the file");
    let load = |number| load(&collection, number).with_context(|| format!("game {number}"));
    (1..=collection.count()).map(load).collect()
}

fn load(collection: &Collection, number: usize) -> Result<(Heading, FinishedGame)> {
    let tree = collection.tree(number)?;
    let line = format!("line {}", tree.root().line);
    ensure!(tree.root().has("Game"), "{line}: the tag Game is missing");
    let record = Record::of_tree(tree, Format::Pgn, &games::usual())?;
    let moves = record.main_line(usize::MAX)?;
    ensure!(
        moves.moves_before_start == 0,
        "{line}: the game goes on after its end"
    );
    let engine = moves.engine_after(moves.moves.len())?;
    let (id, game) = played(&record, engine.as_ref()).context(line)?;
    let text = |name| record.tree.root().value(name);
    let [white, black] = record.colours().white_first([&game.first, &game.second]);
    let control =
        |(name, tag): (&String, _)| Some((name.clone(), text(tag).or(text("TimeControl"))?));
    let players = [(white, "WhiteTimeControl"), (black, "BlackTimeControl")];
    let fingerprint =
        |(name, tag): (&String, _)| Some((name.clone(), Fingerprint::from_tag(text(tag)?)));
    let engines = [(white, "WhiteEngine"), (black, "BlackEngine")];
    let heading = Heading {
        id,
        run: text("Run"),
        fingerprints: engines.into_iter().filter_map(fingerprint).collect(),
        game: record.spec.to_string(),
        event: text("Event").filter(|event| event != USUAL_EVENT),
        site: text("Site"),
        time_controls: players.into_iter().filter_map(control).collect(),
    };
    Ok((heading, game))
}

/// The id of the match, and the game that `engine` has replayed.
fn played(record: &Record, engine: &dyn Engine) -> Result<(String, FinishedGame)> {
    let text = |name| record.tree.root().values(name).next();
    let tag = |name| text(name).with_context(|| format!("the tag {name} is missing"));
    let number =
        |name| (tag(name)?.parse()).with_context(|| format!("the tag {name} is no number"));
    let result = record.result().context("the game has no result")?;
    let dead = Vec::from_iter(input::items(&text("Dead").unwrap_or_default()).map(str::to_owned));
    ensure!(
        fits_result(engine, &dead, result).context("the tag Dead")?,
        "the result is not the one that the moves lead to"
    );
    ensure!(
        tag("White")? != tag("Black")?,
        "both players have the same name"
    );
    let comments = Vec::from_iter(
        record
            .tree
            .line_from(0)
            .skip(1)
            .map(|node| record.comment(node)),
    );
    let opening = comments
        .iter()
        .take_while(|text| text.eq_ignore_ascii_case(BOOK))
        .count();
    let [first, second] = record.colours().tags();
    let game = FinishedGame {
        number: number("GameNumber")?,
        round: number("Round")?,
        first: tag(first)?,
        second: tag(second)?,
        result,
        termination: serde_json::from_value(json!(text("Termination")))
            .unwrap_or(Termination::Normal),
        reason: text("Reason").unwrap_or_default(),
        stderr: String::new(),
        dead,
        date: text("Date"),
        fen: text("FEN"),
        opening,
        moves: engine.history(),
        notes: (comments[opening..].iter())
            .map(|text| MoveInfo::from_comment(text))
            .collect(),
    };
    Ok((tag("Match")?, game))
}
