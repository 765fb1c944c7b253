//! A game as the trainer and the engine see it, whatever its type.

use std::sync::Arc;

use anyhow::Result;

use super::data::LabelledGame;
use super::margins::{self, Measurement};
use super::{
    Active, Episode, Evaluation, Evaluator, Features, FirstLayout, Layout, Model, MoveRows,
    Symmetries,
};
use crate::game::{Move, Notation};
use crate::platform::simd::accelerated;
use crate::search::AlphaBeta;

/// What a position should have been judged as.
#[derive(Clone, Copy)]
pub struct Lesson<'a> {
    pub chances: f32,
    /// Empty where there is no policy or no choice.
    pub moves: &'a [MoveRows],
    /// The best one's place among them.
    pub best: usize,
}

/// Episodes start from the position that the learner is in.
pub trait Learner: Send + Sync {
    fn layout(&self) -> Layout;

    fn first_layout(&self) -> FirstLayout;

    fn symmetries(&self) -> Symmetries;

    /// The model that `evaluation` means in this game; none for the hand-written evaluation.
    fn load(&self, evaluation: &Evaluation) -> Result<Option<Arc<Model>>>;

    fn set_model(&mut self, model: Option<Arc<Model>>);

    fn with_model(&self, model: Option<Arc<Model>>) -> Box<dyn Learner>;

    fn is_legal(&self, episode: &Episode) -> bool;

    /// The same game with numbers for its moves, if they are all legal.
    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>>;

    /// Shows the features and the lesson of each position.
    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, Lesson<'_>));

    /// Shows the evaluation and the target of each position.
    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32));

    /// The values at each depth of the position before the move at `ply`.
    fn measure(&self, episode: &Episode, ply: usize, search: &mut AlphaBeta) -> Measurement;
}

/// Visits the positions of an episode that a search would evaluate, with their targets and best moves.
#[inline(always)]
fn replay<G: Features>(start: &G, episode: &Episode, mut visit: impl FnMut(&mut G, f32, Move)) {
    let mut game = start.clone();
    for ((&mv, &target), &best) in episode
        .moves
        .iter()
        .zip(&episode.targets)
        .zip(&episode.best)
    {
        let is_known = G::KNOWN_RESULTS_PAY && game.known_result().is_some();
        if game.repetition().distance().is_none() && !is_known {
            visit(
                &mut game,
                f32::from(target) / f32::from(u16::MAX),
                Move(best),
            );
        }
        game.make(Move(mv));
    }
}

impl<G: Features + Notation> Learner for G {
    fn layout(&self) -> Layout {
        Features::layout(self)
    }

    fn first_layout(&self) -> FirstLayout {
        Features::first_layout(self)
    }

    fn symmetries(&self) -> Symmetries {
        Features::symmetries(self)
    }

    fn load(&self, evaluation: &Evaluation) -> Result<Option<Arc<Model>>> {
        let layout = Features::layout(self);
        match evaluation {
            Evaluation::BuiltIn => (self.embedded().iter())
                .find_map(|weights| weights.model(&layout).transpose())
                .transpose(),
            Evaluation::HandWritten => Ok(None),
            Evaluation::File(path) => Ok(Some(Arc::new(Model::read(path, self)?))),
        }
    }

    fn set_model(&mut self, model: Option<Arc<Model>>) {
        *self.evaluator() = model.map(|model| Box::new(Evaluator::new(model)));
    }

    fn with_model(&self, model: Option<Arc<Model>>) -> Box<dyn Learner> {
        let mut game = self.clone();
        game.set_model(model);
        Box::new(game)
    }

    fn is_legal(&self, episode: &Episode) -> bool {
        let mut game = self.clone();
        episode.moves.iter().all(|&mv| {
            let mut legal = false;
            if game.outcome().is_none() {
                game.for_each_move(|known| legal |= known == Move(mv));
            }
            legal.then(|| game.make(Move(mv))).is_some()
        })
    }

    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>> {
        game.numbered(self)
    }

    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, Lesson<'_>)) {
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
                    let lesson = Lesson {
                        chances,
                        moves: if best.is_some() && rows.len() > 1 {
                            &rows
                        } else {
                            &[]
                        },
                        best: best.unwrap_or(0),
                    };
                    game.features(|active| visit(active, lesson));
                },
            )
        },);
    }

    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32)) {
        replay(self, episode, |game, target, _| {
            visit(game.evaluate(), target)
        });
    }

    fn measure(&self, episode: &Episode, ply: usize, search: &mut AlphaBeta) -> Measurement {
        let mut game = self.clone();
        for &mv in &episode.moves[..ply] {
            game.make(Move(mv));
        }
        margins::measure(&mut game, search)
    }
}
