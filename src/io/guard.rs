//! Checks every output path, so that no output overwrites an input or a file of another kind.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail, ensure};

use super::file_kind::{Contents, FileKind, HEAD_BYTES};

/// What this process uses a file for.
#[derive(Clone, Copy)]
enum Role {
    Input,
    /// An input that may be overwritten by an output of its own kind.
    Document(FileKind),
    Output(FileKind),
}

/// How an output is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Replace,
    Append,
}

/// The role of each file. It is global, because inputs and outputs are opened in unrelated places.
fn roles() -> MutexGuard<'static, BTreeMap<PathBuf, Role>> {
    static ROLES: Mutex<BTreeMap<PathBuf, Role>> = Mutex::new(BTreeMap::new());
    ROLES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The canonical path, with links resolved. The file need not exist, but its directory must.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let full = path::absolute(path)?;
        let (folder, name) = full.parent().zip(full.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

/// Records that a file is an input, so that no output may overwrite it.
pub fn note_input(path: &Path) {
    if let Ok(path) = path.canonicalize() {
        roles().entry(path).or_insert(Role::Input);
    }
}

/// Records that a file was read as `kind`, so that an output of that kind may overwrite it.
pub fn note_document(path: &Path, kind: FileKind) {
    if let Ok(path) = path.canonicalize() {
        roles().insert(path, Role::Document(kind));
    }
}

/// Recognises a file's contents. Returns `None` if it is empty or not a regular file.
pub fn contents(path: &Path) -> io::Result<Option<Contents>> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok((!head.is_empty()).then(|| Contents::of(&head)))
}

/// Refuses a `path` that an output of `kind` must not be written to.
pub fn check(path: &Path, kind: FileKind, mode: Mode) -> Result<()> {
    objections(path, kind, mode).with_context(|| format!("cannot write {}", path.display()))
}

/// Runs `check` before the work that produces the output, and reserves the path against other outputs.
pub fn reserve(path: &Path, kind: FileKind, mode: Mode) -> Result<()> {
    check(path, kind, mode)?;
    if let Ok(path) = real_path(path) {
        roles().insert(path, Role::Output(kind));
    }
    Ok(())
}

fn objections(path: &Path, kind: FileKind, mode: Mode) -> Result<()> {
    ensure!(!path.is_dir(), "it is a directory");
    if path.exists() && !path.is_file() {
        // A device or a pipe holds nothing that could be lost.
        return Ok(());
    }
    // A game record may replace one in the other format, but may not be appended to it.
    let is_alike = |other: FileKind| {
        other == kind || mode == Mode::Replace && other.is_record() && kind.is_record()
    };
    let role = roles().get(&real_path(path)?).copied();
    match role {
        Some(Role::Output(other)) if other != kind => bail!("it is given for two outputs"),
        Some(Role::Input) => bail!("it is an input; choose another name"),
        Some(Role::Document(other)) if !is_alike(other) => {
            bail!("it is an input; choose another name")
        }
        _ => {}
    }
    // A log may be appended to any text. Other journals are validated line by line before they grow.
    let may_follow_text = mode == Mode::Append && !kind.is_record() && kind != FileKind::Lock;
    match contents(path)? {
        // A file that already holds this kind is accepted whatever its extension.
        Some(Contents::Of(held)) if held == kind => return Ok(()),
        Some(Contents::Of(held)) if !is_alike(held) => {
            bail!("it holds {held}, not {kind}; choose another name, or remove it")
        }
        Some(Contents::PlainText) if may_follow_text || matches!(role, Some(Role::Document(_))) => {
        }
        Some(Contents::PlainText | Contents::Foreign) => {
            bail!("it holds something else than {kind}; choose another name, or remove it")
        }
        Some(Contents::Of(_)) | None => {}
    }
    match kind.objection_to_name(path) {
        Some(objection) => bail!(objection),
        None => Ok(()),
    }
}
