//! Options by name, as the protocol, the library and matches set them.

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::{Engine, MAX_HASH_MIB, MAX_THREADS, Options, Strategy, check_hash};
use crate::game::Kind;
use crate::io::input::quoted;
use crate::learn::Evaluation;
use crate::search::check_threads;
use option::{BOOK_FILE, EVAL_FILE, GAME, LOG_FILE, NO_FILE, OWN_BOOK, names_game, path};

/// The options that name a game or a file.
pub mod option {
    pub const GAME: &str = "Game";
    pub const VARIANT: &str = "UCI_Variant";
    pub const EVAL_FILE: &str = "EvalFile";
    pub const OWN_BOOK: &str = "OwnBook";
    pub const BOOK_FILE: &str = "BookFile";
    pub const LOG_FILE: &str = "Debug Log File";

    pub const NO_FILE: &str = "<empty>";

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
}

/// The values of all options but the game and the log.
#[derive(Clone, Default)]
pub struct Preferences {
    pub engine: Options,
    pub ponder: bool,
    pub evaluation: Evaluation,
}

impl Preferences {
    /// The name, kind and default of each option but the two that name the game.
    pub fn declared() -> [(&'static str, Kind, String); 17] {
        let usual = Options::default();
        let spin = |name, min, max, value: u64| (name, Kind::Integer(min, max), value.to_string());
        let check = |name, value: bool| (name, Kind::Flag, value.to_string());
        let file = |name| (name, Kind::Text, NO_FILE.to_owned());
        let overhead = usual.move_overhead.as_millis() as u64;
        [
            ("Strategy", Kind::Choice(&Strategy::NAMES), "auto".into()),
            spin("Hash", 1, MAX_HASH_MIB, usual.hash_mib as u64),
            spin("Threads", 1, MAX_THREADS, usual.threads as u64),
            spin("MultiPV", 1, 4096, usual.multi_pv as u64),
            spin("Skill Level", 0, 20, usual.skill.into()),
            check("UCI_LimitStrength", usual.limit_strength),
            spin("UCI_Elo", 0, 5000, usual.elo.into()),
            spin("Move Overhead", 0, 10_000, overhead),
            check("Ponder", false),
            spin("Seed", 0, u64::MAX, usual.seed),
            file(EVAL_FILE),
            check(OWN_BOOK, usual.own_book),
            file(BOOK_FILE),
            check("Selective", usual.selective),
            check("Trace", usual.trace),
            check("Ownership", usual.ownership),
            file(LOG_FILE),
        ]
    }

    pub fn set(&mut self, engine: &mut dyn Engine, name: &str, value: &str) -> Result<()> {
        ensure!(
            !names_game(name) && !LOG_FILE.eq_ignore_ascii_case(name),
            "{name} can be set only over the protocol"
        );
        let declared = Self::declared();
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
        let number = value.parse::<u64>().unwrap_or_default();
        let flag = value.eq_ignore_ascii_case("true");
        let options = &mut self.engine;
        match *name {
            "Strategy" => options.strategy = Strategy::named(value).unwrap_or(options.strategy),
            "Hash" => options.hash_mib = check_hash(number as usize).map(|()| number as usize)?,
            "Threads" => {
                options.threads = check_threads(number as usize).map(|()| number as usize)?
            }
            "MultiPV" => options.multi_pv = number as usize,
            "Skill Level" => options.skill = number as u32,
            "UCI_LimitStrength" => options.limit_strength = flag,
            "UCI_Elo" => options.elo = number as u32,
            "Move Overhead" => options.move_overhead = Duration::from_millis(number),
            "Ponder" => self.ponder = flag,
            "Seed" => options.seed = number,
            "Selective" => options.selective = flag,
            "Trace" => options.trace = flag,
            "Ownership" => options.ownership = flag,
            OWN_BOOK => options.own_book = flag,
            BOOK_FILE => options.load_book(engine.abilities(), path(value).as_ref())?,
            EVAL_FILE => {
                engine.set_evaluation(&value.into())?;
                self.evaluation = value.into();
            }
            _ => {}
        }
        Ok(())
    }
}
