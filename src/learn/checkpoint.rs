//! What a training run keeps, so that it can resume.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::{Fitter, Learner, ReplayBuffer, version_one};
use crate::io::FileKind;
use crate::io::provenance::Provenance;
use crate::io::stored::Format;

const FORMAT: Format = Format {
    kind: "checkpoint",
    version: 2,
    file_kind: FileKind::Checkpoint,
};

#[derive(Serialize, Deserialize)]
pub struct Checkpoint<F = Fitter, B = ReplayBuffer> {
    pub fitter: F,
    pub buffer: B,
    pub elapsed: Duration,
    /// The samples that have been fitted to.
    pub fitted: u64,
    /// Whether the model has taken over from the previous evaluation in self-play.
    pub plays: bool,
}

impl Checkpoint {
    pub fn read(path: &Path, game: &dyn Learner) -> Result<(Self, Provenance)> {
        let layout = game.layout();
        FORMAT.read_with(path, |bytes| {
            let (read, provenance): (Self, _) = match FORMAT.earlier(1, bytes) {
                Some(format) => {
                    let old = format.decode(&layout.rules, bytes)?;
                    (version_one::checkpoint(old, game)?, Provenance::default())
                }
                None => FORMAT.decode_with_provenance(&layout.rules, bytes)?,
            };
            ensure!(
                read.fitter.fits(&layout) && read.buffer.suits(game),
                "it is from a run with another start position"
            );
            Ok((read, provenance))
        })
    }

    pub fn write(&self, path: &Path, game: &dyn Learner, provenance: &Provenance) -> Result<()> {
        FORMAT.write(&game.layout().rules, &(self, provenance), path)
    }
}
