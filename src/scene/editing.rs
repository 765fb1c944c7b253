//! Setting up a position by clicks. A scene is drawn of the draft, and its `fen` is the result.

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::{Scene, Scenery, Target, Viewpoint};
use crate::game::{Notation, Side};
use crate::io::input::quoted;

const NO_EDITOR: &str = "positions on this board cannot be set up by clicks";

/// What a click does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Piece(Side),
    /// The game's third tool: an eraser, or an obstacle that is put down and taken away.
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// A click on the target of this name.
    Put(Tool, String),
    /// Removes every piece that can be removed.
    Clear,
    Turn(Side),
    Stock([u16; 2]),
}

/// What a game's editor offers beside each side's piece.
#[derive(Debug, Default, Serialize)]
pub struct Editor {
    /// The label of `Tool::Other`.
    pub other: Option<&'static str>,
    /// Whether the side to move can be chosen.
    pub turns: bool,
    pub stock: Option<Stock>,
    /// A sentence that explains what a click does with the selected tool.
    pub hint: &'static str,
}

/// What each side holds off the board.
#[derive(Debug, Serialize)]
pub struct Stock {
    pub label: &'static str,
    pub counts: [u16; 2],
}

pub trait Editing: Sized {
    fn editor(&self) -> Option<Editor> {
        None
    }

    /// The hint while `Tool::Other` is selected.
    fn other_hint(&self) -> &'static str {
        "Click a piece to take it off."
    }

    /// Why no game can start from this draft, in a player's words. Takes precedence over the fen's error.
    fn objection(&self) -> Option<String> {
        None
    }

    /// Where `tool` can be used.
    fn places(&self, _tool: Tool, _viewpoint: &Viewpoint) -> Vec<Target> {
        Vec::new()
    }

    /// The position after a change, with no history. A game may allow an invalid draft if it is
    /// needed on the way to a valid one.
    fn changed(&self, _change: &Change) -> Result<Self> {
        bail!(NO_EDITOR)
    }

    /// The position after all of a draft's changes.
    fn drafted(self, changes: &[Change]) -> Result<Self> {
        (changes.iter()).try_fold(self, |draft, change| draft.changed(change))
    }
}

impl Tool {
    /// What stands on a point after a click there. A second click takes a piece off again.
    pub fn leaves(self, owner: Option<Side>) -> Option<Side> {
        match self {
            Self::Piece(side) if owner != Some(side) => Some(side),
            _ => None,
        }
    }
}

/// The one of `places` that is called `name`.
pub fn place_named<T: Copy>(
    places: impl IntoIterator<Item = T>,
    name_of: impl Fn(T) -> String,
    name: &str,
) -> Result<T> {
    (places.into_iter())
        .find(|&place| name_of(place).eq_ignore_ascii_case(name))
        .with_context(|| format!("this tool has no place {}", quoted(name)))
}

/// The scene of `game` after the viewpoint's changes, with the targets of `tool`. Its note says
/// why no game can start from it, if none can.
pub fn draft_scene<G: Scenery + Notation>(
    game: &G,
    tool: Tool,
    viewpoint: &Viewpoint,
) -> Result<Scene> {
    game.editor().context(NO_EDITOR)?;
    let fresh = game.changed(&Change::Turn(game.side_to_move()))?;
    let draft = fresh.drafted(&viewpoint.changes)?;
    let mut targets = draft.places(tool, viewpoint);
    targets.iter_mut().for_each(|target| target.legal = true);
    let mut editor = draft.editor();
    if let Some(editor) = editor.as_mut().filter(|_| tool == Tool::Other) {
        editor.hint = draft.other_hint();
    }
    let objection = (draft.objection()).or_else(|| match draft.with_fen(&draft.fen()) {
        Ok(start) => (start.outcome()).map(|_| "The game is over in this position.".to_owned()),
        Err(error) => Some(error.to_string()),
    });
    Ok(Scene {
        targets,
        editor,
        turn: draft.side_to_move().index(),
        fen: draft.fen(),
        result: None,
        note: objection.unwrap_or_default(),
        ..draft.scene(&[], viewpoint)?
    })
}
