//! Games whose every position is labelled, by our search or by a teacher, and the training run.

mod games;
mod run;
mod searching;
mod teacher;

pub use games::{Labeller, Schedule, boards, open_encoder, settings};
pub use run::{Plan, Run, Status};
pub use searching::OwnSearch;
pub use teacher::{Teacher, teacher_config, teacher_provenance};
