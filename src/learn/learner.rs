//! A game as the trainer and the engine see it, whatever its type.

use std::sync::Arc;

use anyhow::Result;

use super::lesson::{Lesson, SelfPlay};
use super::{Active, Evaluation, Evaluator, Features, Layout, Model, Symmetries};
use crate::game::Move;

/// Lessons start from the position that the learner is in.
pub trait Learner: Send + Sync {
    fn layout(&self) -> Layout;

    fn symmetries(&self) -> Symmetries;

    /// The model that `evaluation` means in this game; none for the hand-written evaluation.
    fn load(&self, evaluation: &Evaluation) -> Result<Option<Arc<Model>>>;

    fn set_model(&mut self, model: Option<Arc<Model>>);

    fn with_model(&self, model: Option<Arc<Model>>) -> Box<dyn Learner>;

    fn play(&self, player: &mut SelfPlay) -> Lesson;

    fn is_legal(&self, lesson: &Lesson) -> bool;

    /// Shows the features and the target of each position.
    fn replay_features(&self, lesson: &Lesson, visit: &mut dyn FnMut(Active<'_>, f32));

    /// Shows the evaluation and the target of each position.
    fn replay_values(&self, lesson: &Lesson, visit: &mut dyn FnMut(i32, f32));
}

/// Visits the positions of a lesson that a search would evaluate.
fn replay<G: Features>(start: &G, lesson: &Lesson, mut visit: impl FnMut(&mut G, f32)) {
    let mut game = start.clone();
    for (&mv, &target) in lesson.moves.iter().zip(&lesson.targets) {
        if game.repetition().distance().is_none() && game.known_result().is_none() {
            visit(&mut game, f32::from(target) / f32::from(u16::MAX));
        }
        game.make(Move(mv));
    }
}

impl<G: Features> Learner for G {
    fn layout(&self) -> Layout {
        Features::layout(self)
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
            Evaluation::File(path) => Ok(Some(Arc::new(Model::read(path, &layout)?))),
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

    fn play(&self, player: &mut SelfPlay) -> Lesson {
        player.lesson(self)
    }

    fn is_legal(&self, lesson: &Lesson) -> bool {
        let mut game = self.clone();
        lesson.moves.iter().all(|&mv| {
            let mut legal = false;
            if game.outcome().is_none() {
                game.for_each_move(|known| legal |= known == Move(mv));
            }
            legal.then(|| game.make(Move(mv))).is_some()
        })
    }

    fn replay_features(&self, lesson: &Lesson, visit: &mut dyn FnMut(Active<'_>, f32)) {
        replay(self, lesson, |game, target| {
            game.features(|active| visit(active, target));
        });
    }

    fn replay_values(&self, lesson: &Lesson, visit: &mut dyn FnMut(i32, f32)) {
        replay(self, lesson, |game, target| visit(game.evaluate(), target));
    }
}
