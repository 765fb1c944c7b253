//! The game of a query: its board, rules, stones and moves.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::fields::{Blame, Checked, Fields, Remark};
use crate::engine::{Edit, Engine, GoBoard, MAX_GAME_PLIES, Scoring};
use crate::game::{PASS, Side, Spec};
use crate::games;
use crate::io::input::quoted;
use crate::record::sgf::{nearest_rules, opening_run};
use crate::record::{Step, force};

const LONGEST_SIDE: usize = 25;

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct Player(pub Side);

impl TryFrom<String> for Player {
    type Error = anyhow::Error;

    fn try_from(word: String) -> Result<Self> {
        crate::protocol::gtp::colour_named(&word).map(Self)
    }
}

/// A side, and the game's name for a point or the pass.
type Placement = (Side, String);

pub struct Game {
    pub spec: Spec,
    stones: Vec<Placement>,
    first: Side,
    pub moves: Vec<Placement>,
}

pub fn board_of(engine: &dyn Engine) -> Result<&dyn GoBoard> {
    engine.go_board().context("only Go can be analysed")
}

/// The game's name for a vertex of GTP, or for `(X,Y)` counted from the top left.
pub fn point_name(board: &dyn GoBoard, location: &str) -> Result<String> {
    let Some(pair) = location.strip_prefix('(') else {
        return board
            .move_at(location)
            .map(|_| location.to_ascii_lowercase());
    };
    let name = || {
        let (x, y) = pair.strip_suffix(')')?.split_once(',')?;
        let (x, y): (usize, usize) = (x.trim().parse().ok()?, y.trim().parse().ok()?);
        let (width, height) = board.dimensions()?;
        (x < width && y < height).then(|| board.points().swap_remove(y * width + x))
    };
    name().with_context(|| format!("there is no point {}", quoted(location)))
}

fn placements(fields: &mut Fields, field: &str, board: &dyn GoBoard) -> Checked<Vec<Placement>> {
    let list: Vec<(Player, String)> = match field {
        "moves" => fields.required(field)?,
        _ => fields.or_default(field)?,
    };
    if list.len() > MAX_GAME_PLIES {
        return Err(format!("the limit is {MAX_GAME_PLIES} entries")).blame(field);
    }
    let named = |(player, location): &(Player, String)| {
        anyhow::Ok((player.0, point_name(board, location)?))
    };
    list.iter().map(named).collect::<Result<_>>().blame(field)
}

fn board_side(fields: &mut Fields, field: &str) -> Checked<usize> {
    match fields.required(field)? {
        side @ 1..=LONGEST_SIDE => Ok(side),
        _ => Err(format!("expected a whole number from 1 to {LONGEST_SIDE}")).blame(field),
    }
}

fn read_spec(fields: &mut Fields, usual: &Spec, warnings: &mut Vec<Remark>) -> Checked<Spec> {
    let width = board_side(fields, "boardXSize")?;
    let height = board_side(fields, "boardYSize")?;
    let mut spec = usual.with("size", &format!("{width}x{height}"));
    let rules = match fields.required("rules")? {
        Value::String(name) => name,
        rules @ Value::Object(_) => rules.to_string(),
        _ => return Err("expected a name or an object").blame("rules"),
    };
    const BONUS: &str = "whiteHandicapBonus";
    let bonus = fields.optional::<Value>(BONUS)?;
    let bonus = bonus.map(|bonus| (BONUS, json!({ BONUS: bonus }).to_string()));
    for (field, rules) in [("rules", rules)].into_iter().chain(bonus) {
        let (nearest, note) = nearest_rules(&spec, &rules).blame(field)?;
        warnings.extend(note.map(|note| Remark::new(field, note)));
        spec = nearest;
    }
    let counts_territory = spec.get("rules") == Some(Scoring::Japanese.name());
    let usual_komi = if counts_territory { 6.5 } else { 7.5 };
    let komi: f64 = fields.optional("komi")?.unwrap_or(usual_komi);
    if komi.abs() > 400.0 || (2.0 * komi).fract() != 0.0 {
        return Err("expected a whole or half number from -400 to 400").blame("komi");
    }
    Ok(spec.with("komi", &komi.to_string()))
}

impl Game {
    /// Takes the game's fields, and plays it through. The engine that did so comes with it.
    pub fn read(
        fields: &mut Fields,
        usual: &Spec,
        warnings: &mut Vec<Remark>,
    ) -> Checked<(Self, Box<dyn Engine>)> {
        let spec = read_spec(fields, usual, warnings)?;
        let mut engine = games::open(&spec).blame("boardXSize")?;
        let board = board_of(engine.as_ref()).blame("rules")?;
        let stones = placements(fields, "initialStones", board)?;
        let moves = placements(fields, "moves", board)?;
        let first = fields
            .optional::<Player>("initialPlayer")?
            .map(|player| player.0);
        let first = first.or(moves.first().map(|(side, _)| *side));
        let mut game = Self {
            spec,
            stones,
            first: first.unwrap_or(Side::First),
            moves,
        };
        if first.is_none() && game.handicap(0) > 0 {
            game.first = Side::Second;
        }
        let mut points = HashSet::new();
        let check_stones = game.stones.iter().try_for_each(|(_, name)| {
            ensure!(
                points.insert(name),
                "there are two stones on {}",
                quoted(name)
            );
            Ok(())
        });
        (check_stones.and_then(|()| game.set_up(engine.as_mut(), 0))).blame("initialStones")?;
        game.set_up(engine.as_mut(), game.moves.len())
            .blame("moves")?;
        Ok((game, engine))
    }

    /// Black's first stones count as a handicap, whether they are set up or played.
    fn handicap(&self, turn: usize) -> u16 {
        if self.stones.iter().any(|(side, _)| *side == Side::Second) {
            return 0;
        }
        let placed = self.stones.iter().chain(&self.moves[..turn]);
        opening_run(placed.map(|(side, name)| (*side, name == PASS)))
    }

    /// Gives the engine the position after `turn` moves. A game that has ended there goes on.
    pub fn set_up(&self, engine: &mut dyn Engine, turn: usize) -> Result<()> {
        engine.set_position(None, "")?;
        let stones = self
            .stones
            .iter()
            .map(|(side, name)| (name.clone(), Some(*side)));
        engine.edit(Edit::Pieces(&Vec::from_iter(stones)))?;
        engine.edit(Edit::Handicap(self.handicap(turn)))?;
        engine.edit(Edit::Turn(self.first))?;
        for (number, (side, name)) in self.moves[..turn].iter().enumerate() {
            if let Err(error) = force(engine, &Step::Move(*side, name.clone())) {
                // KaTrain looks for the first two words.
                bail!(
                    "Illegal move {number}: {}: {error}",
                    name.to_ascii_uppercase()
                );
            }
        }
        engine.edit(Edit::Turn(engine.side_to_move()))
    }
}
