//! A game with `Features` as the trainer sees it, whatever its type.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::feature_set::{Active, FeatureSet, FeatureSetV1, MoveRows, POINT, Symmetries, logistic};
use super::features::Features;
use super::margins::{DEPTHS, Measurement, PHASES};
use super::weights::Nnue;
use crate::game::{Move, Notation};
use crate::learn::data::{LabelledGame, Labels, Start};
use crate::learn::training::StoredGame;
use crate::platform::simd::accelerated;
use crate::search::{AlphaBeta, Budget, Job, Player, Progress, Signals};

/// A labelled game in six bytes a position.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Episode {
    pub moves: Vec<u16>,
    /// The mover's winning chances before each move, out of `u16::MAX`.
    pub targets: Vec<u16>,
    /// The move that should have been played.
    pub best: Vec<u16>,
}

impl Episode {
    pub fn of(game: &LabelledGame<u16>, set: &FeatureSet) -> Self {
        let target = |(_, labels): &(u16, Labels<u16>)| {
            let share = match set.by_points {
                true => logistic(labels.score / set.scale),
                false => labels.value,
            };
            (share * f32::from(u16::MAX)).round() as u16
        };
        let best = |(played, labels): &(u16, Labels<u16>)| *labels.best().unwrap_or(played);
        Self {
            moves: game.plies.iter().map(|&(mv, _)| mv).collect(),
            targets: game.plies.iter().map(target).collect(),
            best: game.plies.iter().map(best).collect(),
        }
    }
}

impl StoredGame for Episode {
    const REPLAY_BYTES: usize = 128 << 20;
    const EQUAL_SOURCES: bool = false;

    fn positions(&self) -> usize {
        self.moves.len()
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 3 * size_of_val(&*self.moves)
    }
}

/// What the weights should predict in a position.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub chances: f32,
    /// Empty where there is no policy or no choice.
    pub moves: &'a [MoveRows],
    /// The index of the best of the `moves`.
    pub best: usize,
}

/// A start position, from which episodes are replayed.
pub trait NnueGame: Start {
    fn feature_set(&self) -> FeatureSet;

    fn feature_set_v1(&self) -> FeatureSetV1;

    fn symmetries(&self) -> Symmetries;

    /// A copy that evaluates with these weights, or else with the hand-written evaluation.
    fn with_nnue(&self, nnue: Option<Arc<Nnue>>) -> Box<dyn NnueGame>;

    /// Visits each position's features and target.
    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, Target<'_>));

    /// Visits each position's evaluation and target winning chances.
    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32));

    /// Searches the unfinished position after these `moves` to each depth.
    fn measure(&self, moves: &[u16], search: &mut AlphaBeta) -> Measurement;
}

/// Visits the positions of an episode that a search would evaluate, with their targets and best moves.
#[inline(always)]
fn replay<G: Features>(start: &G, episode: &Episode, mut visit: impl FnMut(&mut G, f32, Move)) {
    let mut game = start.clone();
    let labels = episode.targets.iter().zip(&episode.best);
    for (&mv, (&target, &best)) in episode.moves.iter().zip(labels) {
        let is_known = G::KNOWN_RESULTS_PAY && game.known_result().is_some();
        if game.repetition().distance().is_none() && !is_known {
            let chances = f32::from(target) / f32::from(u16::MAX);
            visit(&mut game, chances, Move(best));
        }
        game.make(Move(mv));
    }
}

impl<G: Features + Notation> NnueGame for G {
    fn feature_set(&self) -> FeatureSet {
        Features::feature_set(self)
    }

    fn feature_set_v1(&self) -> FeatureSetV1 {
        Features::feature_set_v1(self)
    }

    fn symmetries(&self) -> Symmetries {
        Features::symmetries(self)
    }

    fn with_nnue(&self, nnue: Option<Arc<Nnue>>) -> Box<dyn NnueGame> {
        let mut game = self.clone();
        game.set_nnue(nnue);
        Box::new(game)
    }

    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, Target<'_>)) {
        let mut rows = Vec::new();
        accelerated!(|_simd| {
            replay(
                self,
                episode,
                #[inline(always)]
                |game, chances, best_move| {
                    let mut best = None;
                    rows.clear();
                    game.move_rows(|mv, of_move| {
                        best = best.or((mv == best_move).then_some(rows.len()));
                        rows.push(of_move);
                    });
                    let has_choice = best.is_some() && rows.len() > 1;
                    let target = Target {
                        chances,
                        moves: if has_choice { &rows } else { &[] },
                        best: best.unwrap_or(0),
                    };
                    game.features(|active| visit(active, target));
                },
            )
        });
    }

    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32)) {
        replay(self, episode, |game, target, _| {
            visit(game.evaluate(), target)
        });
    }

    fn measure(&self, moves: &[u16], search: &mut AlphaBeta) -> Measurement {
        let mut game = self.clone();
        for &mv in moves {
            game.make(Move(mv));
        }
        let phase =
            game.features(|active| active.stage) * PHASES / Features::feature_set(self).stages;
        let values = Mutex::new([game.evaluate() as f32; DEPTHS + 1]);
        let listener = |progress: Progress<'_>| {
            if let (Progress::Lines(report, _), Ok(mut values)) = (progress, values.lock()) {
                let score = report.lines[0].score;
                let value =
                    (score.margin()).map_or(score.rank() as f32, |points| POINT * points as f32);
                // A proof ends the search, and holds for the depths after it.
                values[report.depth as usize..].fill(value);
            }
        };
        let signals = Signals::default();
        let nodes = AtomicU64::new(0);
        let moves = game.legal_moves();
        let job = Job {
            depth: Some(DEPTHS as u32),
            selective: false,
            listener: &listener,
            ..Job::plain(&moves, Budget::new(&signals, &nodes))
        };
        Player::<G>::forget(search);
        search.search(&game, &job);
        (phase, values.into_inner().unwrap_or_default())
    }
}
