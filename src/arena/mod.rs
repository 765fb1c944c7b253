//! Matches: engine processes, referee, openings and statistics.
