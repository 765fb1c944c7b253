//! Progress in reading a large file. Only a front end can show it, so it installs the means.

use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

type Source = Box<dyn Read + Send>;
/// Wraps the reader of a file that has so many bytes.
pub type Watcher = fn(&Path, u64, Source) -> Source;

/// A smaller file is read before anyone would notice.
const LARGE: u64 = 32 << 20;

pub static WATCHER: OnceLock<Watcher> = OnceLock::new();

pub fn watched(path: &Path, source: Source) -> Source {
    let bytes = path.metadata().map_or(0, |metadata| metadata.len());
    match WATCHER.get() {
        Some(watcher) if bytes >= LARGE => watcher(path, bytes, source),
        _ => source,
    }
}
