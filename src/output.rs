//! Printing that survives a closed pipe.

use std::io::{self, BufWriter, ErrorKind, Write};

/// Prints `text` and a line end on stdout, flushed. Exits quietly once nobody reads any more.
pub fn say(text: &str) {
    stream(|out| out.write_all(format!("{text}\n").as_bytes()));
}

/// As `say`, for output that is too long to build first.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut stdout = BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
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
