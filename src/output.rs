//! Printing that survives a closed pipe.

use std::io::{self, ErrorKind, Write};

/// Prints `text` and a line end on stdout, flushed. Exits quietly once nobody reads any more.
pub fn say(text: &str) {
    let mut stdout = io::stdout().lock();
    let written = stdout
        .write_all(format!("{text}\n").as_bytes())
        .and_then(|()| stdout.flush());
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            complain(&format!("error: cannot write the output: {error}"));
            std::process::exit(1);
        }
    }
}

/// Prints `text` and a line end on stderr.
pub fn complain(text: &str) {
    // With stderr gone there is nowhere left to report to.
    let _ = writeln!(io::stderr(), "{text}");
}
