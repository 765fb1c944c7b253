//! What a training run saves, so that it can resume.

use super::replay::ReplayBuffer;
use super::schedule::Progress;
use crate::io::FileKind;
use crate::io::provenance::Provenance;
use crate::io::stored::Format;

pub const CHECKPOINT: Format = Format {
    kind: "checkpoint",
    version: 3,
    file_kind: FileKind::Checkpoint,
};

/// What the file holds, where `S` is a model's state and `G` one of its games.
pub type Checkpoint<S, G> = ((S, ReplayBuffer<G>, Progress), Provenance);
