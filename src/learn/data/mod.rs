//! Files of labelled games: what `selfplay` writes and `train --data` reads.
//!
//! The binary form is a heading, and then each game as its length, its bytes in the postcard
//! encoding and their CRC-32. JSON Lines hold one position a line. Either grows by whole games, so
//! that a run which was cut off loses at most its last. Each game carries its own provenance, so
//! that files can be joined.

mod reader;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::game::{Move, Notation};
use crate::io::FileKind;
use crate::io::input::quoted;
use crate::io::provenance::Provenance;
pub use reader::{Reader, each_game};

const VERSION: u32 = 1;
const HEADING: &str = "anyply selfplay ";
/// A move with less of the policy than this is left out.
pub const SMALLEST_SHARE: f32 = 0.001;
/// Ownership is kept in hundredths.
pub const WHOLE_POINT: f32 = 100.0;

/// What is known of a position, for the side to move. `M` is a move: its name, or its number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels<M = String> {
    /// The moves worth playing, with shares that add up to about 1.
    pub policy: Vec<(M, f32)>,
    /// The winning chances, a draw counting half.
    pub value: f32,
    /// The expected lead in points, or else the evaluation in the game's `cp`.
    pub score: f32,
    /// In a game of territory, each point's owner: from `WHOLE_POINT` for the mover to its negative.
    pub ownership: Vec<i8>,
}

impl<M> Labels<M> {
    /// The move with the largest share of the policy.
    pub fn best(&self) -> Option<&M> {
        let best = (self.policy.iter()).max_by(|one, other| one.1.total_cmp(&other.1));
        best.map(|(mv, _)| mv)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LabelledGame<M = String> {
    /// The game's place in its run, from 1.
    pub number: u64,
    /// The seed of that run.
    pub seed: u64,
    pub spec: String,
    /// For the side that moved first: 1, ½ or 0. None if the game was cut short.
    pub result: Option<f32>,
    /// Each move, with the labels of the position before it.
    pub plies: Vec<(M, Labels<M>)>,
}

/// One line of JSON.
#[derive(Serialize, Deserialize)]
struct Row {
    version: u32,
    game: String,
    seed: u64,
    number: u64,
    ply: usize,
    plies: usize,
    fen: String,
    played: String,
    policy: Vec<(String, f32)>,
    value: f32,
    score: f32,
    result: Option<f32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ownership: Vec<f32>,
    /// Only in a game's first line.
    #[serde(default, skip_serializing_if = "Provenance::is_empty")]
    made_with: Provenance,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Binary,
    JsonLines,
}

impl Encoding {
    pub fn file_kind(self) -> FileKind {
        match self {
            Self::Binary => FileKind::Games,
            Self::JsonLines => FileKind::Positions,
        }
    }

    /// What a file starts with.
    pub fn heading(self) -> String {
        match self {
            Self::Binary => format!("{HEADING}{VERSION}\n"),
            Self::JsonLines => String::new(),
        }
    }

    /// The bytes of a game. JSON also gets the `fens` of its positions.
    pub fn encode(
        self,
        game: &LabelledGame,
        fens: &[String],
        provenance: &Provenance,
    ) -> Result<Vec<u8>> {
        if self == Self::Binary {
            let contents = postcard::to_stdvec(&(game, provenance))?;
            let length = u32::try_from(contents.len())?.to_le_bytes();
            let checksum = crc32fast::hash(&contents).to_le_bytes();
            return Ok([&length[..], &contents, &checksum].concat());
        }
        let mut bytes = Vec::new();
        for (ply, ((played, labels), fen)) in game.plies.iter().zip(fens).enumerate() {
            let owner = |&share: &i8| f32::from(share) / WHOLE_POINT;
            let row = Row {
                version: VERSION,
                game: game.spec.clone(),
                seed: game.seed,
                number: game.number,
                ply,
                plies: game.plies.len(),
                fen: fen.clone(),
                played: played.clone(),
                policy: labels.policy.clone(),
                value: labels.value,
                score: labels.score,
                result: game.result_at(ply),
                ownership: labels.ownership.iter().map(owner).collect(),
                made_with: provenance.only(|_| ply == 0),
            };
            serde_json::to_writer(&mut bytes, &row)?;
            bytes.push(b'\n');
        }
        Ok(bytes)
    }
}

impl LabelledGame {
    /// The result for the side to move at `ply`.
    pub fn result_at(&self, ply: usize) -> Option<f32> {
        self.result.map(|first| [first, 1.0 - first][ply % 2])
    }

    fn check(&self) -> Result<()> {
        let is_share = |share: f32| (0.0..=1.0).contains(&share);
        let is_sound = |(_, labels): &(String, Labels)| {
            is_share(labels.value)
                && labels.score.is_finite()
                && labels.policy.iter().all(|&(_, share)| is_share(share))
        };
        ensure!(
            self.result.is_none_or(is_share) && self.plies.iter().all(is_sound),
            "a value, a result or a policy's share is not from 0 to 1"
        );
        Ok(())
    }
}

/// A start position, from which the moves of labelled games are read.
pub trait Start: Send + Sync {
    fn start_fen(&self) -> String;

    /// The same game with numbers for its moves, if they are all legal.
    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>>;

    /// Whether these moves can be played in turn.
    fn is_legal(&self, moves: &[u16]) -> bool;
}

impl<G: Notation> Start for G {
    fn start_fen(&self) -> String {
        self.fen()
    }

    fn numbered(&self, labelled: LabelledGame) -> Result<LabelledGame<u16>> {
        let mut game = self.clone();
        let mut plies = Vec::with_capacity(labelled.plies.len());
        for (played, labels) in labelled.plies {
            ensure!(!game.is_over(), "it goes on after its end");
            let number = |name: &str| {
                let parsed = game.parse_move(name).map(|mv| mv.0);
                parsed.with_context(|| format!("ply {}: cannot play {}", plies.len(), quoted(name)))
            };
            let entry = |(name, share): &(String, f32)| Ok((number(name)?, *share));
            let labels = Labels {
                policy: labels.policy.iter().map(entry).collect::<Result<_>>()?,
                value: labels.value,
                score: labels.score,
                ownership: labels.ownership,
            };
            let played = number(&played)?;
            game.make(Move(played));
            plies.push((played, labels));
        }
        Ok(LabelledGame {
            number: labelled.number,
            seed: labelled.seed,
            spec: labelled.spec,
            result: labelled.result,
            plies,
        })
    }

    fn is_legal(&self, moves: &[u16]) -> bool {
        let mut game = self.clone();
        moves.iter().all(|&mv| {
            let is_legal = game.outcome().is_none() && game.legal_moves().contains(&Move(mv));
            is_legal.then(|| game.make(Move(mv))).is_some()
        })
    }
}

pub fn hundredths(share: f32) -> i8 {
    (share.clamp(-1.0, 1.0) * WHOLE_POINT).round() as i8
}
