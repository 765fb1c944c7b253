//! Reports on finished games: standings, ratings, and the page.

pub mod compilation;
pub mod page;
pub mod ratings;
pub mod report;
pub mod selection;
pub mod standings;
