//! The search's constants as options, in a process that was started for tuning.

use anyhow::Result;

use crate::game::Kind;
use crate::games;
use crate::search::{TUNING_VARIABLE, Tunable};

fn offered() -> impl Iterator<Item = &'static Tunable> {
    let is_tuning = std::env::var_os(TUNING_VARIABLE).is_some();
    games::tunables().filter(move |_| is_tuning)
}

/// Their `option` lines.
pub fn announcement() -> impl Iterator<Item = String> {
    offered().map(
        |Tunable {
             name, default, max, ..
         }| { format!("option name {name} type spin default {default} min 0 max {max}") },
    )
}

/// Sets the constant of that name, if there is one.
pub fn set(name: &str, value: &str) -> Option<Result<()>> {
    let tunable = offered().find(|tunable| tunable.name.eq_ignore_ascii_case(name))?;
    let checked = Kind::Integer(0, tunable.max as u64).check(tunable.name, value);
    Some(checked.map(|()| tunable.set(value.parse().unwrap_or(tunable.default))))
}
