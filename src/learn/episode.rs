//! One game of self-play, with the value that each of its positions should have had.

use std::sync::atomic::AtomicU64;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::data::{LabelledGame, Labels};
use crate::game::{Heuristics, Move, Random};
use crate::search::{AlphaBeta, Budget, Job, Line, Player, Score, Signals};

/// Up to this many plies at the start are random, so that no two games are alike.
const RANDOM_OPENING: usize = 8;
/// The chance of a random move after that. A search meets many bad moves, and must judge them too.
const EXPLORATION: f64 = 0.08;
/// The share of a target that comes from the rest of the game.
const LAMBDA: f32 = 0.7;
const LONGEST_GAME: usize = 400;
/// Where points decide, the score of one.
pub const POINT: f32 = 100.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Episode {
    pub moves: Vec<u16>,
    /// The mover's winning chances before each move, out of `u16::MAX`.
    pub targets: Vec<u16>,
}

impl Episode {
    pub fn of(game: &LabelledGame<u16>) -> Self {
        let target = |labels: &Labels<u16>| (labels.value * f32::from(u16::MAX)).round() as u16;
        let (moves, targets) =
            (game.plies.iter().map(|(mv, labels)| (*mv, target(labels)))).unzip();
        Self { moves, targets }
    }
}

pub fn chances(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// A player of games against itself.
pub struct SelfPlay {
    pub search: AlphaBeta,
    pub random: Random,
    /// No iteration starts after this many nodes.
    pub nodes: u64,
    pub scale: f32,
}

impl SelfPlay {
    pub fn episode<G: Heuristics>(&mut self, start: &G) -> Episode {
        Player::<G>::forget(&mut self.search);
        let mut game = start.clone();
        let opening = self.random.random_range(0..=RANDOM_OPENING);
        let mut plies = Vec::new();
        while game.outcome().is_none() && plies.len() < LONGEST_GAME {
            let Some(line) = self.best_line(&game) else {
                break;
            };
            let explores = plies.len() < opening || self.random.random_bool(EXPLORATION);
            let mv = if explores {
                self.plausible_move(&mut game).unwrap_or(line.moves[0])
            } else {
                line.moves[0]
            };
            plies.push((mv, line.score, mv == line.moves[0]));
            game.make(mv);
        }
        self.judge(&plies, game.margin().is_some())
    }

    /// Each target mixes the position's own search with the next target (TD(λ)), unless the move
    /// between them was not the best.
    fn judge(&self, plies: &[(Move, Score, bool)], by_points: bool) -> Episode {
        let (mut targets, mut next) = (Vec::new(), None);
        for &(_, score, was_best) in plies.iter().rev() {
            let own = match score.margin() {
                Some(points) if by_points => chances(POINT * points as f32 / self.scale),
                _ => chances(score.rank() as f32 / self.scale),
            };
            let target = match next {
                Some(next) if was_best => own + LAMBDA * (1.0 - next - own),
                _ => own,
            };
            next = Some(target);
            targets.push((target * f32::from(u16::MAX)).round() as u16);
        }
        targets.reverse();
        Episode {
            moves: plies.iter().map(|(mv, ..)| mv.0).collect(),
            targets,
        }
    }

    fn best_line<G: Heuristics>(&mut self, game: &G) -> Option<Line> {
        let (signals, nodes, enough) = (Signals::default(), AtomicU64::new(0), self.nodes);
        let budget = Budget::new(&signals, &nodes);
        let moves = game.legal_moves();
        let job = Job {
            listener: &|_| {
                if budget.nodes() >= enough {
                    signals.stop();
                }
            },
            ..Job::plain(&moves, budget)
        };
        self.search.search(game, &job).into_iter().next()
    }

    /// A random move, with chances that fall with its rank among the game's hints.
    fn plausible_move<G: Heuristics>(&mut self, game: &mut G) -> Option<Move> {
        let mut hinted = Vec::new();
        game.hinted_moves(1, |mv, hint| {
            hinted.push((-hint, self.random.random::<u16>(), mv))
        });
        hinted.retain(|&(.., mv)| game.is_playable(mv));
        hinted.sort_unstable();
        let rank = (hinted.len() as f32 + 1.0).powf(self.random.random()) - 1.0;
        hinted.get(rank as usize).map(|&(.., mv)| mv)
    }
}
