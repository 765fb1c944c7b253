//! Reviewing a game: what each move lost against the best one. Every front end judges by this code.
//!
//! A [`Reviewer`] searches one move at a time, and gives a [`Comparison`] of it with the best move.
//! Its [`Judgement`] is the part that the page shows and that a record keeps.

mod comparison;
mod grade;
mod judgement;
#[cfg(feature = "gui")]
mod request;
mod reviewer;
pub mod saved;
mod summary;
pub mod words;

pub use comparison::{Assessment, Comparison};
pub use grade::{Mark, Unit};
pub use judgement::Judgement;
#[cfg(feature = "gui")]
pub use request::answer;
pub use reviewer::Reviewer;
pub use summary::{NumberedMove, Summary};
