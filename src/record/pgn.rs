//! PGN-style records of any game.
