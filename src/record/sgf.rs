//! SGF, read and written.
