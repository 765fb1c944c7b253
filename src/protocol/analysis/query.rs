//! A request to analyse positions of one game.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::fields::{Blame, Checked, Fields, Remark};
use super::game::{Game, Player, board_of, point_name};
use crate::engine::GoBoard;
use crate::game::Spec;
use crate::io::input::quoted;
use crate::protocol::katago::Config;
use crate::search::{MAX_TIME, Restriction};

/// Switches for figures that the search does not keep.
const NOT_REPORTED: [&str; 5] = [
    "includeOwnershipStdev",
    "includeMovesOwnership",
    "includeMovesOwnershipStdev",
    "includePVVisits",
    "includeNoResultValue",
];
/// Keys of the config that a query may also have as fields.
const CONFIG_FIELDS: [&str; 2] = ["maxVisits", "analysisPVLen"];
const SHORTEST_INTERVAL: f64 = 0.001;

pub struct Query {
    pub id: String,
    pub game: Game,
    /// The priority of each turn to analyse.
    pub turns: BTreeMap<usize, i64>,
    pub config: Config,
    pub restrictions: Vec<Restriction>,
    pub wants_policy: bool,
    pub wants_ownership: bool,
    /// When the first partial report is due, and the time between the others.
    pub first_report: Option<Duration>,
    pub report_interval: Option<Duration>,
}

/// What a query's sender should know.
#[derive(Default)]
pub struct Warnings {
    /// Where the analysis differs from what was asked for.
    pub changed: Vec<Remark>,
    /// What has no effect. Clients send the same with every query.
    pub ignored: Vec<Remark>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MoveList {
    player: Player,
    moves: Vec<String>,
    until_depth: std::num::NonZeroUsize,
}

fn restrictions(fields: &mut Fields, board: &dyn GoBoard) -> Checked<Vec<Restriction>> {
    let mut all = Vec::new();
    for (field, are_allowed) in [("avoidMoves", false), ("allowMoves", true)] {
        for list in fields.or_default::<Vec<MoveList>>(field)? {
            let moves = (list.moves.iter()).map(|at| board.move_at(&point_name(board, at)?));
            all.push(Restriction {
                side: list.player.0,
                moves: moves.collect::<Result<_>>().blame(field)?,
                are_allowed,
                plies: list.until_depth.get(),
            });
        }
    }
    Ok(all)
}

fn turns(fields: &mut Fields, last: usize) -> Checked<BTreeMap<usize, i64>> {
    let turns = fields.optional("analyzeTurns")?.unwrap_or(vec![last]);
    if turns.is_empty() || turns.iter().any(|&turn| turn > last) {
        return Err(format!("expected a list of turns from 0 to {last}")).blame("analyzeTurns");
    }
    let priority = fields.or_default("priority")?;
    let priorities = fields.optional("priorities")?;
    let priorities = priorities.unwrap_or_else(|| vec![priority; turns.len()]);
    if priorities.len() != turns.len() {
        return Err("expected one for each entry of analyzeTurns").blame("priorities");
    }
    Ok(turns.into_iter().zip(priorities).collect())
}

fn config(fields: &mut Fields, usual: &Config, ignored: &mut Vec<Remark>) -> Checked<Config> {
    const OVERRIDES: &str = "overrideSettings";
    let mut config = usual.clone();
    for (key, value) in fields.or_default::<Map<String, Value>>(OVERRIDES)? {
        let text = value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned);
        if !config.change(&key, &text).blame(OVERRIDES)? {
            let note = format!("the setting {} has no effect here", quoted(&key));
            ignored.push(Remark::new(OVERRIDES, note));
        }
    }
    for field in CONFIG_FIELDS {
        if let Some(number) = fields.optional::<u64>(field)? {
            config.change(field, &number.to_string()).blame(field)?;
        }
    }
    Ok(config)
}

fn seconds(fields: &mut Fields, field: &str) -> Checked<Option<Duration>> {
    match fields.optional::<f64>(field)? {
        Some(..SHORTEST_INTERVAL) => {
            Err(format!("expected at least {SHORTEST_INTERVAL} seconds")).blame(field)
        }
        seconds => {
            Ok(seconds.map(|time| Duration::from_secs_f64(time.min(MAX_TIME.as_secs_f64()))))
        }
    }
}

impl Query {
    /// The board and the rules change `usual_game`, and the settings change `usual_config`.
    pub fn read(
        id: &str,
        mut fields: Fields,
        usual_game: &Spec,
        usual_config: &Config,
    ) -> Checked<(Self, Warnings)> {
        let fields = &mut fields;
        let mut warnings = Warnings::default();
        let (game, engine) = Game::read(fields, usual_game, &mut warnings.changed)?;
        let report_interval = seconds(fields, "reportDuringSearchEvery")?;
        let query = Self {
            id: id.to_owned(),
            turns: turns(fields, game.moves.len())?,
            game,
            config: config(fields, usual_config, &mut warnings.ignored)?,
            restrictions: restrictions(fields, board_of(engine.as_ref()).blame("rules")?)?,
            wants_policy: fields.or_default("includePolicy")?,
            wants_ownership: fields.or_default("includeOwnership")?,
            first_report: seconds(fields, "firstReportDuringSearchAfter")?.or(report_interval),
            report_interval,
        };
        for field in NOT_REPORTED {
            if fields.or_default(field)? {
                warnings
                    .ignored
                    .push(Remark::new(field, "these figures are not reported here"));
            }
        }
        let unused = fields
            .0
            .keys()
            .map(|field| Remark::new(field, "this field has no effect here"));
        warnings.ignored.extend(unused);
        if !query.config.flag("warnUnusedFields") {
            warnings.ignored.clear();
        }
        Ok((query, warnings))
    }
}
