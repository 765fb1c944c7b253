//! What a game is. Nothing here knows any particular game, or how one is searched.

mod heuristics;
mod notation;
mod parameter;
mod playout;
mod repetition;
pub mod rows;
mod rules;
mod spec;

pub use heuristics::{Heuristics, Known, LateMove, ProbCut, Term, Visit};
pub use notation::{Ink, Notation, PASS, View, file_letter, lead_text, without_move_number};
pub use parameter::{Kind, Parameter, Settings, read_size};
pub use playout::{Playout, Stop};
pub use repetition::Repetition;
pub use rules::{MAX_GAME_PLIES, Move, Outcome, Rules, Side, mix};
pub use spec::Spec;

/// The random generator. Its algorithm is fixed, so that a seed means the same in every release.
pub type Random = rand::rngs::Xoshiro256PlusPlus;
