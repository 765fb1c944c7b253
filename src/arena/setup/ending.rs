//! The result of a game, with its reason.

use crate::driver::Termination;
use crate::game::Outcome;

pub struct Ending {
    pub result: Outcome,
    pub termination: Termination,
    pub reason: String,
    pub dead: Vec<String>,
    pub stderr: String,
}

impl Ending {
    pub fn new(result: Outcome, termination: Termination, reason: impl Into<String>) -> Self {
        Self {
            result,
            termination,
            reason: reason.into(),
            dead: Vec::new(),
            stderr: String::new(),
        }
    }
}
