//! One line of play by the rules: a game spec, a start and the moves.

use anyhow::Result;

use crate::engine::Engine;
use crate::game::{Outcome, Spec};
use crate::games;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedGame {
    pub spec: Spec,
    /// A fen, unless the game begins at the start position.
    pub start: Option<String>,
    /// Legal from the start on, named as the game prints them, forced passes included.
    pub moves: Vec<String>,
    /// The first player's name and the second's; empty where unknown.
    pub players: [String; 2],
    pub result: Option<Outcome>,
    /// What SGF writes after the winner: the points, or a letter such as `R`.
    pub margin: String,
    /// The number of moves folded into `start`, because the record later sets up stones or breaks the rules.
    pub moves_before_start: usize,
    /// What a reader should know about how the record was understood.
    pub notes: Vec<String>,
    /// In the tree that it was read from, the node of the start and of each move.
    pub nodes: Vec<usize>,
}

impl RecordedGame {
    pub fn new(spec: Spec, start: Option<String>, moves: Vec<String>) -> Self {
        Self {
            spec,
            start,
            moves,
            players: Default::default(),
            result: None,
            margin: String::new(),
            moves_before_start: 0,
            notes: Vec::new(),
            nodes: Vec::new(),
        }
    }

    /// The game in `engine`, which began at `start`.
    pub fn of(spec: &Spec, start: Option<&str>, engine: &dyn Engine) -> Self {
        let (result, margin) = engine.result().unzip();
        Self {
            result,
            margin: (margin.flatten().map(|points| points.to_string())).unwrap_or_default(),
            ..Self::new(spec.clone(), start.map(str::to_owned), engine.history())
        }
    }

    /// An engine after the first `plies` moves of this game.
    pub fn engine_after(&self, plies: usize) -> Result<Box<dyn Engine>> {
        let mut engine = games::open(&self.spec)?;
        self.set_up(engine.as_mut(), plies)?;
        Ok(engine)
    }

    /// Puts an engine of this game at the position after its first `plies` moves.
    pub fn set_up(&self, engine: &mut dyn Engine, plies: usize) -> Result<()> {
        engine.set_position(self.start.as_deref(), "")?;
        for name in self.moves.iter().take(plies) {
            engine.play(name)?;
        }
        Ok(())
    }

    /// The node of the move with this index, unless it is a pass that the record leaves out.
    pub fn node_of_move(&self, index: usize) -> Option<usize> {
        let node = *self.nodes.get(index + 1)?;
        (node != self.nodes[index]).then_some(node)
    }
}
