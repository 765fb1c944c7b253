//! The check that every output passes, so that none damages an input or a file of another kind.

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
    /// An input that an output of its own kind may bring up to date.
    Document(FileKind),
    Output(FileKind),
}

/// How an output is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Replace,
    Append,
}

/// Inputs are opened far from where outputs are written, so the process keeps one list of them.
fn roles() -> MutexGuard<'static, BTreeMap<PathBuf, Role>> {
    static ROLES: Mutex<BTreeMap<PathBuf, Role>> = Mutex::new(BTreeMap::new());
    ROLES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The one name of a file, whatever links lead to it. Only its directory must exist.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let full = path::absolute(path)?;
        let (folder, name) = full.parent().zip(full.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

/// Keeps all outputs off a file that is read.
pub fn note_input(path: &Path) {
    if let Ok(path) = path.canonicalize() {
        roles().entry(path).or_insert(Role::Input);
    }
}

/// Lets an output of `kind` be written to a file that has been read as that kind, as when a record
/// is saved again.
pub fn note_document(path: &Path, kind: FileKind) {
    if let Ok(path) = path.canonicalize() {
        roles().insert(path, Role::Document(kind));
    }
}

/// What a file holds, if anything.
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

/// As `check`, before the work that leads to the output. No other output can then take the file.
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
    // A record may take the place of a record in the other format, but cannot follow it.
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
    // A log may follow any text. The other journals are read line by line before they grow.
    let may_follow_text = mode == Mode::Append && !kind.is_record() && kind != FileKind::Lock;
    match contents(path)? {
        // Whatever its name, a file of this kind stays usable.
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
