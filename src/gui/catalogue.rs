//! What the page needs before its first game: the games with a picture of each, and the players.

use anyhow::Result;
use serde_json::{Value, json};

use crate::engine::Strategy;
use crate::game::{PASS, Spec, mix};
use crate::games::{self, Entry};
use crate::scene::Viewpoint;

const POSTER_PLIES: u64 = 16;

/// A game a few arbitrary moves old.
fn poster(entry: &Entry) -> Result<Value> {
    let mut engine = games::open(&entry.presets[0].1.parse()?)?;
    for ply in 0..POSTER_PLIES {
        let mut moves = engine.legal_moves();
        moves.retain(|name| name != PASS);
        let Some(pick) = (mix(ply) as usize).checked_rem(moves.len()) else {
            break;
        };
        engine.play(&moves[pick])?;
    }
    let scene = serde_json::to_value(engine.scene(&Viewpoint::default())?)?;
    Ok(json!({ "bounds": scene["bounds"], "shapes": scene["shapes"] }))
}

pub fn json(first_game: Option<&Spec>) -> Result<Value> {
    let describe = |entry: &Entry| {
        let mut game = entry.json();
        game["poster"] = poster(entry)?;
        game["countsSingleMoves"] = games::is_go(&Spec::named(entry.name)).into();
        Ok(game)
    };
    Ok(json!({
        "games": games::all().map(describe).collect::<Result<Value>>()?,
        "strategies": Strategy::NAMES,
        "usual": games::usual().name(),
        "given": first_game.map(Spec::to_string),
    }))
}
