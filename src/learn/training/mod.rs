//! The parts of training that every kind of model shares.

mod adam;
mod checkpoint;
mod loader;
mod model;
mod parallel;
mod replay;
mod schedule;

pub use adam::{Adam, AdamSettings};
pub use checkpoint::{CHECKPOINT, Checkpoint};
pub use loader::Loader;
pub use model::{Accuracy, Losses, Model};
pub use parallel::{Workspace, accumulate};
pub use replay::{ReplayBuffer, StoredGame};
pub use schedule::{Length, Progress, Step};
