//! The `anyply` command.

use std::ffi::OsString;
use std::panic;
use std::path::PathBuf;
use std::process::{self, ExitCode};

use pyo3::prelude::*;

/// The status of a Rust program that has panicked.
const PANICKED: i32 = 101;

/// Gives the process over to the command line, and returns the exit status.
#[pyfunction]
pub fn run(py: Python<'_>, arguments: Vec<OsString>, command: PathBuf, library: PathBuf) -> u8 {
    // The commands do not recover from a panic: their other threads would wait for ever.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        process::exit(PANICKED);
    }));
    let status = py.detach(|| anyply::run_hosted(arguments, command, library));
    u8::from(status != ExitCode::SUCCESS)
}
