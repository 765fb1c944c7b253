//! What a search found.

use crate::engine::{Proof, Verdict};
use crate::search;

/// A value for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// In the game's own units, as the protocol's `score cp`.
    Estimate(i32),
    /// The game's solved score, as `anyply solve` prints it.
    Solved(f64),
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play and the expected replies; empty if there is no move to make.
    pub line: Vec<String>,
    /// That of the best move; none if the search was too short, or if `search` met a finished game.
    pub score: Option<Score>,
    /// The nodes or playouts searched.
    pub nodes: u64,
    /// As many of the best moves as were asked for and got a score, best first.
    pub variations: Vec<Variation>,
}

/// A move with its value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move and the expected replies; never empty.
    pub line: Vec<String>,
    /// The value of that move.
    pub score: Score,
}

impl Analysis {
    pub(super) fn of_search(verdict: Verdict, lines: usize) -> Self {
        let variations = verdict.variations.into_iter().take(lines);
        let variations = Vec::from_iter(variations.map(|variation| Variation {
            line: variation.moves,
            score: match variation.score {
                search::Score::Proven { value, .. } => Score::Solved(value),
                other => Score::Estimate(other.rank()),
            },
        }));
        Self {
            line: verdict.choice,
            score: variations.first().map(|best| best.score),
            nodes: verdict.nodes,
            variations,
        }
    }

    pub(super) fn of_proof(proof: Proof, lines: usize) -> Self {
        let nodes = proof.nodes;
        if let Some(guess) = proof.guess {
            return Self::of_search(Verdict { nodes, ..guess }, 1);
        }
        let variations = proof.lines.into_iter().take(lines);
        let variations = Vec::from_iter(variations.map(|(line, score)| Variation {
            line,
            score: Score::Solved(score),
        }));
        Self {
            line: (variations.first()).map_or_else(Vec::new, |best| best.line.clone()),
            score: proof.score.map(Score::Solved),
            nodes,
            variations,
        }
    }
}
