//! Making training data: games whose every position is labelled, by our search or by a teacher.

mod model_run;
mod network_run;
mod searching;
mod teacher;

use anyhow::{Result, ensure};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

pub use model_run::ModelRun;
pub use network_run::NetworkRun;
pub use searching::OwnSearch;
pub use teacher::{Teacher, teacher_config, teacher_provenance};

use crate::engine::Engine;
use crate::game::{PASS, Random, Spec, mix};
use crate::games;
use crate::learn::data::{LabelledGame, Labels};

/// Some games can wander for ever.
const MOST_PLIES: usize = 2000;
/// Winning chances this near to certain, for so many plies in a row, decide a game.
const DECIDED: (f32, usize) = (0.02, 8);
/// The share of decided games that are still played out, so that endings are learned too.
const PLAYED_OUT: f64 = 0.35;
/// How often a side plays a move that it does not believe in: when level, and more when winning.
/// A search meets many bad moves and must judge them, and close games teach the most.
const EXPLORATION: (f32, f32) = (0.04, 0.3);

/// Where the policy is a single move, half of so many first plies explore, so that games differ.
const RANDOM_OPENING: usize = 8;

/// Whatever gives the labels.
pub trait Labeller {
    /// Gets ready for a game that `engine` is at the start of.
    fn new_game(&mut self, spec: &Spec, engine: &mut dyn Engine, seed: u64) -> Result<()>;

    /// The labels of a position of that game. Positions come in the game's order.
    fn label(&mut self, engine: &mut dyn Engine) -> Result<Labels>;

    /// May mend the labels of the game that `engine` has reached the end of, and take back its moves.
    fn revise(&mut self, _engine: &mut dyn Engine, _plies: &mut [(String, Labels)]) -> Result<()> {
        Ok(())
    }

    /// The λ of TD(λ) (Sutton, 1988): how much of a label is replaced by that of the next position.
    fn hindsight(&self) -> f32 {
        0.0
    }
}

/// The specs of `mix`, or else `game`, checked and with their files inside them.
pub fn boards(game: &Spec, mix: &[Spec]) -> Result<Vec<Spec>> {
    let specs = if mix.is_empty() {
        std::slice::from_ref(game)
    } else {
        mix
    };
    let checked = |spec: &Spec| {
        games::check_two_players(spec)?;
        ensure!(
            spec.name() == specs[0].name(),
            "--mix takes specs of one game"
        );
        games::open(spec)?;
        spec.self_contained()
    };
    specs.iter().map(checked).collect()
}

/// The games of a run, which are numbered from 1 and take the boards in turn.
pub struct Schedule<'a> {
    /// Self-contained, and at least one.
    pub boards: &'a [Spec],
    pub seed: u64,
}

impl Schedule<'_> {
    pub fn board(&self, number: u64) -> &Spec {
        &self.boards[(number.saturating_sub(1) % self.boards.len() as u64) as usize]
    }

    /// Plays one game, and adds the fen of each position to `fens`.
    pub fn play(
        &self,
        number: u64,
        labeller: &mut dyn Labeller,
        mut fens: Option<&mut Vec<String>>,
    ) -> Result<LabelledGame> {
        let spec = self.board(number);
        let mut random = Random::seed_from_u64(mix(self.seed) ^ number);
        let mut engine = games::open(spec)?;
        labeller.new_game(spec, &mut *engine, random.random())?;
        let first = engine.side_to_move();
        // Go alone goes on for long after it is decided.
        let is_played_out = random.random_bool(PLAYED_OUT) || engine.go_board().is_none();
        let mut plies = Vec::new();
        let mut decided = 0;
        while engine.outcome().is_none()
            && plies.len() < MOST_PLIES
            && (is_played_out || decided < DECIDED.1)
        {
            let labels = labeller.label(&mut *engine)?;
            let is_decided = labels.value.min(1.0 - labels.value) < DECIDED.0;
            decided = if is_decided { decided + 1 } else { 0 };
            if let Some(fens) = &mut fens {
                fens.push(engine.fen());
            }
            let chosen = choose(&labels, &mut *engine, plies.len(), &mut random)?;
            plies.push((engine.play(&chosen)?, labels));
        }
        let end = (engine.outcome().and(engine.graph_game())).map(|game| game.final_labels());
        let result = (engine.outcome()).map(|outcome| (outcome.sign_for(first) + 1) as f32 / 2.0);
        labeller.revise(&mut *engine, &mut plies)?;
        look_back(&mut plies, end, labeller.hindsight());
        Ok(LabelledGame {
            number,
            seed: self.seed,
            spec: spec.to_string(),
            result,
            plies,
        })
    }
}

/// Draws a move from the policy, which is sharpened for a side that is losing.
fn choose(
    labels: &Labels,
    engine: &mut dyn Engine,
    ply: usize,
    random: &mut Random,
) -> Result<String> {
    let lead = (2.0 * labels.value - 1.0).max(0.0);
    let passes = (labels.policy.iter()).any(|(name, share)| name == PASS && *share > 0.05);
    let is_lone = labels.policy.len() < 2;
    let chance = match is_lone && ply < RANDOM_OPENING {
        true => 0.5,
        false => EXPLORATION.0 + EXPLORATION.1 * lead * lead,
    };
    let explores = !passes && random.random::<f32>() < chance;
    let power = match (explores, labels.value < 0.3) {
        (true, _) => 0.0,
        (false, true) => 2.0,
        (false, false) => 1.0,
    };
    let likely = (labels.policy).choose_weighted(random, |(_, share)| share.powf(power));
    let likely = likely.ok().map(|(name, _)| name.clone());
    let is_blind = explores && (is_lone || random.random_bool(0.3));
    match likely {
        Some(name) if !is_blind => Ok(name),
        _ => stray_move(engine, random),
    }
}

/// Outside Go, the best-looking of a few random moves. Most moves are too bad to teach anything.
fn stray_move(engine: &mut dyn Engine, random: &mut Random) -> Result<String> {
    let mut moves = engine.legal_moves();
    if moves.len() > 1 {
        moves.retain(|name| name != PASS);
    }
    moves.shuffle(random);
    moves.truncate((moves.len() as f32 / 2.0).powf(random.random()).ceil() as usize);
    if engine.go_board().is_some() {
        return Ok(moves.swap_remove(0));
    }
    let mut best = (i32::MIN, 0);
    for (index, name) in moves.iter().enumerate() {
        engine.play(name)?;
        if engine.outcome().is_none() {
            best = best.max((-engine.evaluate().0, index));
        }
        engine.undo()?;
    }
    Ok(moves.swap_remove(best.1))
}

/// Mixes each position's labels with those of the next, as far as the move between them was one
/// that the policy believed in. `end` are those of the finished game.
fn look_back(plies: &mut [(String, Labels)], end: Option<Labels>, lambda: f32) {
    let mut next = end.as_ref();
    for (played, labels) in plies.iter_mut().rev() {
        let shares = || labels.policy.iter();
        let share = shares()
            .find(|(name, _)| name == played)
            .map_or(0.0, |entry| entry.1);
        let best = shares().fold(f32::MIN_POSITIVE, |best, entry| best.max(entry.1));
        let weight = lambda * (4.0 * share / best).min(1.0);
        if let Some(next) = next.filter(|_| weight > 0.0) {
            labels.value =
                (labels.value + weight * (1.0 - next.value - labels.value)).clamp(0.0, 1.0);
            labels.score -= weight * (next.score + labels.score);
            for (owner, &next) in labels.ownership.iter_mut().zip(&next.ownership) {
                let own = f32::from(*owner);
                *owner = (own - weight * (f32::from(next) + own)).round() as i8;
            }
        }
        next = Some(labels);
    }
}
