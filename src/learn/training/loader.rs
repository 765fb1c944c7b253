//! The loader: a run's sources of games, which are its data files and its own self-play.
//!
//! Each source has a replay buffer, from which models draw at random. A data file that is too large
//! for its buffer is checked once and copied, in blocks, to a scratch file. Random blocks then
//! stream through the buffer as fast as positions are drawn from it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rand::seq::IndexedRandom;

use super::replay::{ReplayBuffer, StoredGame};
use crate::game::Random;
use crate::io::provenance::Digest;
use crate::learn::data::{self, LabelledGame};

/// A buffer holds about so many blocks, which mixes distant parts of its file.
const BLOCKS_IN_BUFFER: usize = 64;

struct Source<G> {
    buffer: ReplayBuffer<G>,
    /// The offset and the length of each block in the scratch file. Empty if the buffer holds all.
    blocks: Vec<(u64, usize)>,
    /// The positions that have been drawn, less those that have been streamed in.
    owed: f64,
}

impl<G: StoredGame> Source<G> {
    fn new() -> Self {
        Self {
            buffer: ReplayBuffer::new(VecDeque::new(), VecDeque::new(), 0, 0),
            blocks: Vec::new(),
            owed: 0.0,
        }
    }

    /// How often it is drawn from, relative to the others.
    fn weight(&self) -> u64 {
        match G::EQUAL_SOURCES {
            true => self.buffer.games.min(1),
            false => self.buffer.games,
        }
    }
}

pub struct Loader<G> {
    /// Self-play comes first, and then each file.
    sources: Vec<Source<G>>,
    /// Whether the games of self-play are drawn from.
    plays: bool,
    bytes_per_file: usize,
    /// Where the scratch file is made. It has no name, so it vanishes with the process.
    folder: PathBuf,
    scratch: Option<File>,
}

impl<G: StoredGame> Loader<G> {
    pub fn new(plays: bool, bytes_per_file: usize, folder: &Path) -> Self {
        Self {
            sources: vec![Source::new()],
            plays,
            bytes_per_file,
            folder: folder.to_owned(),
            scratch: None,
        }
    }

    /// Reads a file of `selfplay`, which may be a pipe, and gives the digest of its games.
    pub fn add_file(
        &mut self,
        path: &Path,
        prepare: &mut dyn FnMut(LabelledGame) -> Result<G>,
    ) -> Result<Digest> {
        let mut source = Source::new();
        let digest = data::each_game(path, &mut |game| {
            source.buffer.add(prepare(game)?);
            while source.buffer.bytes > self.bytes_per_file {
                self.write_block(&mut source)?;
            }
            Ok(())
        })?;
        ensure!(source.weight() > 0, "{} holds no position", path.display());
        while !source.blocks.is_empty() && source.buffer.bytes > 0 {
            self.write_block(&mut source)?;
        }
        self.sources.push(source);
        Ok(digest)
    }

    /// Moves the oldest games of the source's buffer to the scratch file.
    fn write_block(&mut self, source: &mut Source<G>) -> Result<()> {
        let buffer = &mut source.buffer;
        let kept = (buffer.bytes).saturating_sub(self.bytes_per_file.div_ceil(BLOCKS_IN_BUFFER));
        let oldest = || (buffer.bytes > kept).then(|| buffer.pop_oldest())?;
        let block = postcard::to_stdvec(&Vec::from_iter(std::iter::from_fn(oldest)))?;
        let mut write = || {
            let file = match &mut self.scratch {
                Some(file) => file,
                none => none.insert(tempfile::tempfile_in(&self.folder)?),
            };
            source.blocks.push((file.stream_position()?, block.len()));
            file.write_all(&block)
        };
        write().with_context(|| format!("cannot write a scratch file in {}", self.folder.display()))
    }

    /// Streams in as many new positions as are about to be `drawn`, and fills the buffers at first.
    pub fn stream(&mut self, drawn: usize, random: &mut Random) -> Result<()> {
        let total: u64 = self.in_use().iter().map(Source::weight).sum();
        let Some(file) = &mut self.scratch else {
            return Ok(());
        };
        for source in &mut self.sources {
            source.owed += drawn as f64 * source.weight() as f64 / total as f64;
            while (source.owed > 0.0 || source.buffer.bytes < self.bytes_per_file / 2)
                && let Some(&(offset, length)) = source.blocks.choose(random)
            {
                let mut block = vec![0; length];
                file.seek(SeekFrom::Start(offset))?;
                (file.read_exact(&mut block)).context("cannot read the scratch file")?;
                source.owed = source.owed.max(0.0);
                for game in postcard::from_bytes::<Vec<G>>(&block)? {
                    source.owed -= game.positions() as f64;
                    source.buffer.push(game);
                }
                source.buffer.shrink_to(self.bytes_per_file);
            }
        }
        Ok(())
    }

    /// Adds a game of self-play. The oldest fifth are dropped, since weaker weights played them.
    pub fn add_own(&mut self, game: G) {
        let buffer = &mut self.sources[0].buffer;
        buffer.add(game);
        if buffer.training.len() as u64 > 1 + buffer.games * 4 / 5 {
            buffer.pop_oldest();
        }
        buffer.shrink_to(G::REPLAY_BYTES);
    }

    /// The games of self-play, which are all that a checkpoint keeps.
    pub fn own(&self) -> &ReplayBuffer<G> {
        &self.sources[0].buffer
    }

    pub fn restore_own(&mut self, mut buffer: ReplayBuffer<G>) {
        buffer.recount();
        self.sources[0].buffer = buffer;
    }

    fn in_use(&self) -> &[Source<G>] {
        &self.sources[usize::from(!self.plays)..]
    }

    pub fn buffers(&self) -> impl ExactSizeIterator<Item = &ReplayBuffer<G>> + Clone {
        self.in_use().iter().map(|source| &source.buffer)
    }

    /// The games and the positions that all sources have supplied.
    pub fn counts(&self) -> (u64, u64) {
        let games = self.buffers().map(|buffer| buffer.games).sum();
        (games, self.buffers().map(|buffer| buffer.positions).sum())
    }

    /// The buffer of a random source. None if there are no games yet.
    pub fn pick(&self, random: &mut Random) -> Option<&ReplayBuffer<G>> {
        let source = self.in_use().choose_weighted(random, Source::weight);
        source.ok().map(|source| &source.buffer)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;

    use super::*;
    use crate::io::provenance::Provenance;
    use crate::learn::data::Encoding;

    #[test]
    fn a_large_file_streams_whole_through_a_small_buffer_without_its_held_out_games() {
        const BYTES: usize = 20_000;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        let mut bytes = Encoding::Binary.heading().into_bytes();
        for number in 0..2000 {
            let game = LabelledGame {
                number,
                ..LabelledGame::default()
            };
            bytes.extend((Encoding::Binary.encode(&game, &[], &Provenance::default())).unwrap());
        }
        std::fs::write(&path, bytes).unwrap();
        let mut prepare = |game: LabelledGame| {
            Ok(LabelledGame::<u16> {
                number: game.number,
                plies: vec![Default::default()],
                ..LabelledGame::default()
            })
        };
        let mut loader = Loader::new(false, BYTES, folder.path());
        loader.add_file(&path, &mut prepare).unwrap();
        assert_eq!(loader.counts(), (2000, 2000));

        let mut random = Random::seed_from_u64(1);
        let mut seen = HashSet::new();
        for _ in 0..1000 {
            loader.stream(32, &mut random).unwrap();
            let buffer = loader.pick(&mut random).unwrap();
            assert!((BYTES / 2..=BYTES).contains(&buffer.bytes));
            seen.extend(buffer.training.iter().map(|game| game.number));
        }
        assert!((1900..1970).contains(&seen.len()), "{}", seen.len());
        let held_out = &loader.pick(&mut random).unwrap().held_out;
        assert!(!held_out.is_empty() && held_out.iter().all(|game| !seen.contains(&game.number)));
    }
}
