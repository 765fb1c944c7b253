//! Shows on stderr that a large file is being read.

use std::io::Read;
use std::path::Path;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::io::output::complain;

/// A terminal gets a bar, and a GUI's log gets one line.
pub fn watch(path: &Path, bytes: u64, source: Box<dyn Read + Send>) -> Box<dyn Read + Send> {
    let name = path.file_name().unwrap_or_default().display();
    let message = format!("loading {name} ({} MB)", bytes / 1_000_000);
    let bar = ProgressBar::new(bytes).with_finish(ProgressFinish::AndClear);
    if bar.is_hidden() {
        complain(&message);
        return source;
    }
    let style = ProgressStyle::with_template("{bar:20} {wide_msg}");
    let bar = bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    Box::new(bar.with_message(message).wrap_read(source))
}
