//! The protocol's options: how each is announced and checked, and what it sets.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use crate::engine::{Engine, MAX_HASH_MIB, MAX_THREADS, Options, Strategy, check_hash};
use crate::game::Kind;
use crate::games;
use crate::io::input::quoted;
use crate::learn::Evaluation;
use crate::search::check_threads;

pub const GAME: &str = "Game";
const VARIANT: &str = "UCI_Variant";
const EVAL_FILE: &str = "EvalFile";
const BOOK_FILE: &str = "BookFile";
pub const LOG_FILE: &str = "Debug Log File";

const NO_FILE: &str = "<empty>";

pub fn names_game(option: &str) -> bool {
    GAME.eq_ignore_ascii_case(option) || VARIANT.eq_ignore_ascii_case(option)
}

pub fn names_file(option: &str) -> bool {
    [EVAL_FILE, BOOK_FILE, LOG_FILE]
        .iter()
        .any(|known| known.eq_ignore_ascii_case(option))
}

/// The path in an option's value; empty for none.
pub fn path(value: &str) -> &str {
    if value == NO_FILE { "" } else { value }
}

/// The options that the session keeps beside its game and its log.
#[derive(Default)]
pub struct Preferences {
    pub engine: Options,
    pub ponder: bool,
    pub evaluation: Evaluation,
}

/// The name, kind and default of each option but the two that name the game.
fn declared() -> [(&'static str, Kind, String); 14] {
    let defaults = Options::default();
    [
        (
            "Strategy",
            Kind::Choice(&Strategy::NAMES),
            "auto".to_owned(),
        ),
        (
            "Hash",
            Kind::Integer(1, MAX_HASH_MIB),
            defaults.hash_mib.to_string(),
        ),
        (
            "Threads",
            Kind::Integer(1, MAX_THREADS),
            defaults.threads.to_string(),
        ),
        (
            "MultiPV",
            Kind::Integer(1, 4096),
            defaults.multi_pv.to_string(),
        ),
        (
            "Skill Level",
            Kind::Integer(0, 20),
            defaults.skill.to_string(),
        ),
        (
            "Move Overhead",
            Kind::Integer(0, 10_000),
            defaults.move_overhead.as_millis().to_string(),
        ),
        ("Ponder", Kind::Flag, false.to_string()),
        (
            "Seed",
            Kind::Integer(0, u64::MAX),
            defaults.seed.to_string(),
        ),
        (EVAL_FILE, Kind::Text, NO_FILE.to_owned()),
        ("OwnBook", Kind::Flag, defaults.own_book.to_string()),
        (BOOK_FILE, Kind::Text, NO_FILE.to_owned()),
        ("Selective", Kind::Flag, defaults.selective.to_string()),
        ("Trace", Kind::Flag, defaults.trace.to_string()),
        (LOG_FILE, Kind::Text, NO_FILE.to_owned()),
    ]
}

/// The `option` lines of a handshake.
pub fn announcement(game: &crate::game::Spec) -> String {
    let combo = |choices: &[&str]| {
        choices
            .iter()
            .map(|choice| format!(" var {choice}"))
            .collect::<String>()
    };
    let mut lines = vec![
        format!("option name {GAME} type string default {game}"),
        format!(
            "option name {VARIANT} type combo default {}{}",
            game.name(),
            combo(&games::names())
        ),
    ];
    for (name, kind, default) in declared() {
        let (kind, values) = match kind {
            // GUIs keep a spin in a 32-bit integer.
            Kind::Integer(min, max) => (
                "spin",
                format!(" min {min} max {}", max.min(i32::MAX as u64)),
            ),
            Kind::Choice(choices) => ("combo", combo(choices)),
            Kind::Flag => ("check", String::new()),
            _ => ("string", String::new()),
        };
        lines.push(format!(
            "option name {name} type {kind} default {default}{values}"
        ));
    }
    lines.extend(super::tuning::announcement());
    lines.join("\n")
}

impl Preferences {
    pub fn set(&mut self, engine: &mut dyn Engine, name: &str, value: &str) -> Result<()> {
        ensure!(
            !names_game(name) && !LOG_FILE.eq_ignore_ascii_case(name),
            "{name} can be set only over the protocol"
        );
        let declared = declared();
        let Some((name, kind, _)) = declared
            .iter()
            .find(|(known, ..)| known.eq_ignore_ascii_case(name))
        else {
            if name.to_ascii_lowercase().starts_with("uci_") {
                return Ok(());
            }
            let names = declared.map(|(name, ..)| name).join(", ");
            return Err(anyhow!(
                "unknown option {}; expected one of {GAME}, {names}",
                quoted(name)
            ));
        };
        kind.check(name, value)?;
        let (number, flag) = (
            value.parse::<u64>().unwrap_or_default(),
            value.eq_ignore_ascii_case("true"),
        );
        let options = &mut self.engine;
        match *name {
            "Strategy" => options.strategy = Strategy::named(value).unwrap_or(options.strategy),
            "Hash" => options.hash_mib = check_hash(number as usize).map(|()| number as usize)?,
            "Threads" => {
                options.threads = check_threads(number as usize).map(|()| number as usize)?
            }
            "MultiPV" => options.multi_pv = number as usize,
            "Skill Level" => options.skill = number as u32,
            "Move Overhead" => options.move_overhead = Duration::from_millis(number),
            "Ponder" => self.ponder = flag,
            "Seed" => options.seed = number,
            "Selective" => options.selective = flag,
            "Trace" => options.trace = flag,
            "OwnBook" => options.own_book = flag,
            BOOK_FILE => options.load_book(engine.books(), path(value).as_ref())?,
            EVAL_FILE => {
                engine.set_evaluation(&value.into())?;
                self.evaluation = value.into();
            }
            _ => {}
        }
        Ok(())
    }
}
