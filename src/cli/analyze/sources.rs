//! What the operands of `analyze` stand for, and where the review of each is written.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::arena::storing::records::read_collection;
use crate::cli::shorthand;
use crate::engine::split_position;
use crate::game::Spec;
use crate::games;
use crate::io::guard::{self, Mode};
use crate::io::input;
use crate::record::{Collection, Format, Record, RecordedGame};

/// The files in a folder that are taken for records.
const EXTENSIONS: [&str; 5] = ["sgf", "pgn", "ggf", "wtb", "jsonl"];

pub enum Source {
    File {
        path: PathBuf,
        /// The path below the folder that was given, or else the file's name.
        name: PathBuf,
    },
    Moves(RecordedGame),
}

impl Source {
    fn file(path: &Path) -> Self {
        let name = path.file_name().filter(|_| path != "-");
        Self::File {
            path: path.to_owned(),
            name: name.unwrap_or("game".as_ref()).into(),
        }
    }

    /// What messages call it.
    pub fn title(&self) -> String {
        match self {
            Self::File { path, .. } => path.display().to_string(),
            Self::Moves(_) => "the moves".to_owned(),
        }
    }

    /// A list of moves becomes a record in the format that the name `out` asks for.
    pub fn read(&self, usual: &Spec, out: Option<&Path>) -> Result<Collection> {
        match self {
            Self::File { path, .. } => {
                read_collection(input::read_bytes(Some(path))?, Some(path), usual)
            }
            Self::Moves(game) => {
                let asked = out.map(Format::of_path).transpose()?.flatten();
                let format = asked.unwrap_or_else(|| Format::usual_for(&game.spec));
                let text = Record::of_game(game, format)?.text();
                Ok(Collection::converted(format, text))
            }
        }
    }
}

/// Adds the records in `folder` and below it, except for those in the folder `skipped`.
fn add_folder(
    top: &Path,
    folder: &Path,
    skipped: Option<&Path>,
    found: &mut Vec<Source>,
) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let path = entry.path();
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if is_hidden || skipped.is_some() && path.canonicalize().ok().as_deref() == skipped {
            continue;
        }
        // A link to a folder is not followed, as it may lead in a circle.
        if entry.file_type()?.is_dir() {
            add_folder(top, &path, skipped, found)?;
        } else if EXTENSIONS.iter().any(|known| extension == *known) {
            let name = path.strip_prefix(top)?.to_owned();
            found.push(Source::File { path, name });
        }
    }
    Ok(())
}

/// A list of moves as a game of `game`, or as any game that a record without tags may be.
fn typed_game(text: &str, game: &Spec) -> Result<RecordedGame> {
    let mut engine = games::open(game)?;
    let (fen, moves) = split_position(text, |head| engine.looks_like_fen(head));
    match engine.set_position(fen.as_deref(), &moves) {
        Ok(()) => Ok(RecordedGame::of(game, fen.as_deref(), engine.as_ref())),
        Err(error) => {
            let opened = Collection::new(Format::Pgn, text.to_owned()).open(1, game);
            let found = opened.map(|opened| opened.game).ok();
            found.filter(|game| !game.moves.is_empty()).ok_or(error)
        }
    }
}

/// The operands are files and folders if any of them exists, and otherwise one list of moves.
pub fn find(operands: &[PathBuf], game: &Spec, out: Option<&Path>) -> Result<Vec<Source>> {
    ensure!(
        !operands.is_empty(),
        "give a record, a folder or a list of moves"
    );
    if !(operands.iter()).any(|word| shorthand::is_file(word) || word.is_dir()) {
        let words = Vec::from_iter(operands.iter().map(|word| word.to_string_lossy()));
        let text = words.join(" ");
        let typed = typed_game(text.trim(), game).with_context(|| {
            format!("cannot read {text}: there is no such file, and it is no list of moves")
        })?;
        return Ok(vec![Source::Moves(typed)]);
    }
    let skipped = out.and_then(|out| out.canonicalize().ok());
    let mut sources = Vec::new();
    for operand in operands {
        match operand.is_dir() {
            true => add_folder(operand, operand, skipped.as_deref(), &mut sources)?,
            false => sources.push(Source::file(operand)),
        }
    }
    ensure!(
        !sources.is_empty(),
        "found no file that ends in .{}",
        EXTENSIONS.join(", .")
    );
    // No review may replace a record that has yet to be read.
    for source in &sources {
        if let Source::File { path, .. } = source {
            guard::note_input(path);
        }
    }
    Ok(sources)
}

/// The flag `--out`.
pub struct Destination<'a> {
    out: &'a Path,
    is_folder: bool,
    taken: HashSet<PathBuf>,
}

impl<'a> Destination<'a> {
    pub fn new(out: &'a Path, operands: &[PathBuf], sources: &[Source]) -> Result<Self> {
        let is_folder = out.is_dir()
            || out.to_string_lossy().ends_with(path::is_separator)
            || sources.len() > 1
            || operands.iter().any(|operand| operand.is_dir());
        if is_folder && !out.is_dir() && (out.exists() || Format::of_path(out)?.is_some()) {
            bail!(
                "for several files --out must be a folder, not {}",
                out.display()
            );
        }
        Ok(Self {
            out,
            is_folder,
            taken: HashSet::new(),
        })
    }

    /// The file for the review of `source`, once it is clear that it may be written.
    pub fn reserve(&mut self, source: &Source, format: Format) -> Result<PathBuf> {
        let mut path = self.out.to_owned();
        if self.is_folder {
            path.push(match source {
                Source::File { name, .. } => name,
                Source::Moves(_) => Path::new("game"),
            });
            if Format::of_path(&path).ok() != Some(Some(format)) {
                path.set_extension(format.extension());
            }
            let folder = path.parent().unwrap_or(self.out);
            fs::create_dir_all(folder)
                .with_context(|| format!("cannot make the folder {}", folder.display()))?;
        }
        guard::reserve(&path, format.file_kind(), Mode::Replace)?;
        ensure!(
            self.taken.insert(path.clone()),
            "{} is taken by the review of another file of that name",
            path.display()
        );
        Ok(path)
    }
}
