//! A game as the trainer and the engine see it, whatever its type.

use std::sync::Arc;

use anyhow::Result;

use super::data::LabelledGame;
use super::episode::{Episode, SelfPlay};
use super::{Active, Evaluation, Evaluator, Features, Layout, Model, Symmetries};
use crate::game::{Move, Notation};

/// Episodes start from the position that the learner is in.
pub trait Learner: Send + Sync {
    fn layout(&self) -> Layout;

    fn symmetries(&self) -> Symmetries;

    /// The model that `evaluation` means in this game; none for the hand-written evaluation.
    fn load(&self, evaluation: &Evaluation) -> Result<Option<Arc<Model>>>;

    fn set_model(&mut self, model: Option<Arc<Model>>);

    fn with_model(&self, model: Option<Arc<Model>>) -> Box<dyn Learner>;

    fn play(&self, player: &mut SelfPlay) -> Episode;

    fn is_legal(&self, episode: &Episode) -> bool;

    /// The same game with numbers for its moves, if they are all legal.
    fn numbered(&self, game: LabelledGame) -> Result<LabelledGame<u16>>;

    /// Shows the features and the target of each position.
    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, f32));

    /// Shows the evaluation and the target of each position.
    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32));
}

/// Visits the positions of an episode that a search would evaluate.
fn replay<G: Features>(start: &G, episode: &Episode, mut visit: impl FnMut(&mut G, f32)) {
    let mut game = start.clone();
    for (&mv, &target) in episode.moves.iter().zip(&episode.targets) {
        if game.repetition().distance().is_none() && game.known_result().is_none() {
            visit(&mut game, f32::from(target) / f32::from(u16::MAX));
        }
        game.make(Move(mv));
    }
}

impl<G: Features + Notation> Learner for G {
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

    fn play(&self, player: &mut SelfPlay) -> Episode {
        player.episode(self)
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

    fn replay_features(&self, episode: &Episode, visit: &mut dyn FnMut(Active<'_>, f32)) {
        replay(self, episode, |game, target| {
            game.features(|active| visit(active, target));
        });
    }

    fn replay_values(&self, episode: &Episode, visit: &mut dyn FnMut(i32, f32)) {
        replay(self, episode, |game, target| visit(game.evaluate(), target));
    }
}
