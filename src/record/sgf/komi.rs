//! The komi that a record means, which is not always what its `KM` says.

use super::rules::{is_by, is_ours};
use crate::game::Spec;
use crate::record::GameTree;

const FOX: &str = "foxwq";

/// The komi in points, unless it is to stay as in `spec`. Whatever is assumed goes into `notes`.
pub(super) fn komi(
    tree: &GameTree,
    spec: &Spec,
    handicap: u16,
    notes: &mut Vec<String>,
) -> Option<String> {
    // The Sina server writes the komi in `KO`, which in SGF has no value.
    let of_sina = || {
        tree.root()
            .value("KO")
            .filter(|text| text.parse::<f64>().is_ok())
    };
    let has_handicap = handicap > 0 || tree.info("HA").is_some_and(|stones| stones == "1");
    let Some(text) = tree
        .info("KM")
        .or_else(of_sina)
        .map(|text| text.replace(',', "."))
    else {
        let assumed = (has_handicap && spec.get("komi").is_none()).then_some("0.5");
        let is_game = tree.main_line().any(|node| node.mover().is_some());
        if is_game || has_handicap {
            let komi = assumed.or(spec.get("komi")).unwrap_or("7.5");
            notes.push(format!(
                "The record gives no komi, so it is taken to be {komi}."
            ));
        }
        return assumed.map(str::to_owned);
    };
    let Some(written) = text.parse::<f64>().ok().filter(|_| !is_ours(tree)) else {
        return Some(text);
    };
    let counts_territory = spec.get("rules") == Some("japanese");
    let meant = match written {
        // Fox leaves the komi out of an even game.
        0.0 if is_by(tree, FOX) && !has_handicap => {
            if counts_territory {
                6.5
            } else {
                7.5
            }
        }
        _ => in_points(tree, written, counts_territory),
    };
    if meant == written {
        return Some(text);
    }
    notes.push(format!(
        "The record's komi of {text} is taken to mean {meant} points."
    ));
    Some(meant.to_string())
}

/// Some servers write hundredths. A Chinese komi may be counted in stones, each worth two points.
fn in_points(tree: &GameTree, written: f64, counts_territory: bool) -> f64 {
    let least_hundredths = if is_by(tree, FOX) { 50.0 } else { 250.0 };
    let is_hundredths = written % 25.0 == 0.0 && written.abs() >= least_hundredths;
    let komi = if is_hundredths {
        written / 100.0
    } else {
        written
    };
    let is_gogod = tree
        .info("US")
        .is_some_and(|user| user.starts_with("GoGoD"));
    let is_chinese = tree
        .info("RU")
        .is_some_and(|name| name.to_lowercase().contains("chinese"));
    let counts_stones =
        is_hundredths && (!counts_territory || is_by(tree, FOX)) || is_gogod && is_chinese;
    let is_quarter = (komi * 4.0).rem_euclid(2.0) == 1.0;
    match (2.0..=4.0).contains(&komi) && (is_quarter || counts_stones) {
        true => 2.0 * komi,
        false => komi,
    }
}
