//! The report as one page that needs no server and no other file.

mod paths;
mod replay;

use std::num::NonZero;
use std::path::Path;
use std::thread;

use anyhow::Result;
use serde_json::{Value, json};

use super::standings::Standings;
use crate::arena::storing::pgn_file::Entry;
use crate::driver::Termination;
use crate::game::{Side, Spec};
use crate::games;
use crate::io::{FileKind, output};
use crate::platform::threads::in_parallel;
use crate::scene::{Viewpoint, svg};
use crate::web;

const GAMES_IN_BATCH: usize = 100;
/// The most points in the chart of an SPRT.
const CHART_POINTS: usize = 300;

const STYLES: [&str; 4] = [
    web::THEME,
    web::CONTROLS,
    svg::STYLES,
    include_str!("report.css"),
];
/// Each module follows those that it imports from.
const MODULES: [&str; 9] = [
    web::DOM,
    web::SHAPES,
    include_str!("data.js"),
    include_str!("address.js"),
    include_str!("chart.js"),
    include_str!("viewer.js"),
    include_str!("list.js"),
    include_str!("tables.js"),
    include_str!("main.js"),
];

/// The SPRT's log-likelihood ratio against the number of games played, for the chart.
fn course(standings: &Standings, entries: &[Entry<'_>]) -> Vec<(u64, f64)> {
    let mut so_far = standings.before_any_game();
    let mut points = vec![(0, 0.0)];
    for part in entries.chunks(2 * entries.len().div_ceil(2 * CHART_POINTS).max(1)) {
        part.iter().for_each(|(_, game)| so_far.add(game));
        points.extend(so_far.test().map(|(_, llr)| (so_far.played, llr)));
    }
    points
}

/// Drawing every position is most of the work, so each core takes a share.
fn batches(entries: &[Entry<'_>]) -> Result<Vec<String>> {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let share = GAMES_IN_BATCH * entries.len().div_ceil(GAMES_IN_BATCH * cores).max(1);
    let shares = Vec::from_iter(entries.chunks(share));
    let packed = in_parallel(shares.len(), &|number| {
        let own = shares.get(number).copied().unwrap_or_default();
        Vec::from_iter(own.chunks(GAMES_IN_BATCH).map(replay::pack))
    })?;
    packed.into_iter().flatten().collect()
}

fn data(standings: &Standings, entries: &[Entry<'_>], selection: &str) -> Result<Value> {
    let spec = Spec::from_record(&standings.game)?;
    let board = games::open(&spec)?;
    let start = board.scene(&Viewpoint::default())?;
    let seat = |name: &String| standings.names.iter().position(|known| known == name);
    let row = |(_, game): &Entry<'_>| {
        let half_points = 1 + game.result.sign_for(Side::First);
        let termination = Termination::ALL
            .iter()
            .position(|&kind| kind == game.termination);
        let players = [&game.first, &game.second].map(seat);
        json!([
            game.number,
            game.round,
            players,
            half_points,
            termination,
            game.moves.len()
        ])
    };
    let dates = entries.iter().filter_map(|(_, game)| game.date.as_ref());
    Ok(json!({
        "event": entries.iter().find_map(|(heading, _)| heading.event.as_ref()),
        "selection": selection,
        "title": games::find(&spec)?.presets.first().map_or(spec.name(), |preset| preset.0),
        "spec": spec.without("data").to_string(),
        "dates": [dates.clone().min(), dates.max()],
        "standings": standings.json(),
        "course": course(standings, entries),
        "board": { "bounds": json!(start)["bounds"], "sides": start.sides, "scale": start.scale },
        "names": standings.names,
        "terminations": Termination::ALL.map(|kind| (kind, kind.is_fault())),
        "games": Value::from_iter(entries.iter().map(row)),
        "batchSize": GAMES_IN_BATCH,
        "batches": batches(entries)?,
    }))
}

/// `selection` says in words which games were picked, and is empty if all were.
pub fn save(
    path: &Path,
    standings: &Standings,
    entries: &[Entry<'_>],
    selection: &str,
) -> Result<()> {
    // A page opened from disk cannot import, so the modules become one.
    let code = MODULES.iter().flat_map(|module| module.lines());
    let code = Vec::from_iter(code.filter(|line| !line.starts_with("import ")));
    // With no `<` in it, no name or output of an engine can end the element that holds the data.
    let data = data(standings, entries, selection)?
        .to_string()
        .replace('<', "\\u003c");
    let page = format!(
        include_str!("report.html"),
        styles = STYLES.concat(),
        logo = web::LOGO,
        icons = web::ICONS,
        paints = svg::PAINTS,
        data = data,
        code = code.join("\n"),
    );
    output::save(path, FileKind::Page, page.as_bytes())
}
