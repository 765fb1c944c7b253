//! The end of a game of Go. By our rules the board counts as it stands, but most GTP engines pass
//! with dead stones still on it, and expect to agree on them. All that the arena asks of Go's
//! board is here.

use anyhow::{Context, Result};

use super::finished_game::{Ending, Termination};
use crate::engine::Engine;
use crate::game::{Outcome, Side};
use crate::scene::Viewpoint;

/// The black stones of a start position, in a game that has such a thing.
pub fn handicap_stones(start: &dyn Engine) -> Vec<String> {
    let board = start.abilities().go_board();
    board.map_or(Vec::new(), |board| board.stones(Side::First))
}

/// The count of a finished game, with some chains taken off as dead.
#[derive(Clone)]
pub struct Count {
    pub result: Outcome,
    text: String,
    dead: Vec<String>,
}

impl Count {
    fn new(board: &dyn Engine, viewpoint: &Viewpoint) -> Result<Self> {
        let scene = board.own_scene(viewpoint)?;
        let (ending, marking) =
            (scene.result.zip(scene.marking)).context("no stone can be dead")?;
        Ok(Self {
            result: (ending.winner).map_or(Outcome::Draw, |side| Outcome::Win(Side::BOTH[side])),
            text: ending.text,
            dead: marking.marked,
        })
    }

    /// Fails in a game that has no dead stones, and for a name that is no point.
    pub fn without(board: &dyn Engine, marked: Vec<String>) -> Result<Self> {
        let viewpoint = Viewpoint {
            marked,
            is_marked: true,
            ..Viewpoint::default()
        };
        Self::new(board, &viewpoint)
    }

    /// With the stones taken off that the referee's own network finds dead.
    pub fn estimate(board: &dyn Engine) -> Result<Self> {
        let viewpoint = Viewpoint {
            guess: true,
            ..Viewpoint::default()
        };
        Self::new(board, &viewpoint)
    }

    /// The points by which the winner leads.
    pub fn margin(&self) -> &str {
        let (_, rest) = self.text.split_once(" by ").unwrap_or_default();
        rest.split(' ').next().unwrap_or_default()
    }

    /// What both sides' `counts` agree on, if they have the same winner. `standing` is the result
    /// with every stone alive.
    pub fn agreement(counts: &[(String, Self); 2], standing: Outcome) -> Option<Ending> {
        let [(_, first), (_, second)] = counts;
        (first.result == second.result)
            .then(|| match first.result == standing {
                true => Ending::new(standing, Termination::Normal, ""),
                false => Ending::new(first.result, Termination::DeadStones, listed(counts)),
            })
            .map(|ending| Ending {
                dead: first.dead.clone(),
                ..ending
            })
    }

    /// This count as the verdict between two that disagree.
    pub fn ruling(self, counts: &[(String, Self); 2]) -> Ending {
        let reason = format!("{}; the referee rules: {}", listed(counts), self.text);
        Ending {
            dead: self.dead,
            ..Ending::new(self.result, Termination::Dispute, reason)
        }
    }
}

fn listed(counts: &[(String, Count); 2]) -> String {
    let [(_, first), (_, second)] = counts;
    if first.text == second.text {
        return first.text.clone();
    }
    let claim = |(name, count): &(String, Count)| format!("as {name} sees it, {}", count.text);
    counts.each_ref().map(claim).join("; ")
}
