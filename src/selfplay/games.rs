//! Playing the games of self-play: which board, which moves, and when to stop.

use anyhow::{Result, ensure};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use crate::engine::Engine;
use crate::game::{PASS, Random, Spec, mix};
use crate::games;
use crate::learn::data::{LabelledGame, Labels};
use crate::learn::{Encoder, SelfPlay};

/// Some games can wander for ever.
const MOST_PLIES: usize = 2000;
/// A game is decided once the winning chances stay this near to 0 or 1 for `DECIDED_PLIES`.
const DECIDED_CHANCES: f32 = 0.02;
const DECIDED_PLIES: usize = 8;
/// The share of decided games that are still played out, so that endings are learned too.
const PLAYED_OUT: f64 = 0.35;
/// How often a side explores with an unlikely move. A search meets many bad moves, and must be able
/// to evaluate what follows them.
const EXPLORATION: f32 = 0.04;
/// The most that is added to that for a side that is winning, since close games teach the most.
const WINNER_EXPLORATION: f32 = 0.3;
/// Where the policy is a single move, half of so many first plies explore, so that games differ.
const RANDOM_OPENING: usize = 8;

/// A source of labels: our own search, or a teacher.
pub trait Labeller {
    /// Gets ready for a game that `engine` is at the start of.
    fn new_game(&mut self, spec: &Spec, engine: &mut dyn Engine, seed: u64) -> Result<()>;

    /// The labels of a position of that game. Positions come in the game's order.
    fn label(&mut self, engine: &mut dyn Engine) -> Result<Labels>;

    /// May improve the labels of a game that is over. It may take back the moves in `engine`.
    fn revise(&mut self, _engine: &mut dyn Engine, _plies: &mut [(String, Labels)]) -> Result<()> {
        Ok(())
    }

    /// The λ of TD(λ) (Sutton, 1988): how much of a label is replaced by that of the next position.
    fn lambda(&self) -> f32 {
        0.0
    }
}

/// The settings of the engine's game.
pub fn settings(engine: &mut dyn Engine) -> SelfPlay {
    (engine.learner()).map_or_else(SelfPlay::default, |game| game.self_play())
}

/// The `Opener` that lets models reach the registry of games.
pub fn open_encoder(spec: &str) -> Result<Option<Encoder>> {
    let mut engine = games::open(&Spec::from_record(spec)?)?;
    Ok(engine.learner().map(|game| game.encoder()))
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
        let settings = settings(&mut *engine);
        let is_played_out = random.random_bool(PLAYED_OUT) || !settings.stops_when_decided;
        let mut plies = Vec::new();
        let mut decided = 0;
        while engine.outcome().is_none()
            && plies.len() < MOST_PLIES
            && (is_played_out || decided < DECIDED_PLIES)
        {
            let labels = labeller.label(&mut *engine)?;
            let is_decided = labels.value.min(1.0 - labels.value) < DECIDED_CHANCES;
            decided = if is_decided { decided + 1 } else { 0 };
            if let Some(fens) = &mut fens {
                fens.push(engine.fen());
            }
            let chosen = choose(&labels, &mut *engine, &settings, plies.len(), &mut random)?;
            plies.push((engine.play(&chosen)?, labels));
        }
        let end = (engine.outcome().and(engine.learner())).and_then(|game| game.final_labels());
        let result = (engine.outcome()).map(|outcome| (outcome.sign_for(first) + 1) as f32 / 2.0);
        labeller.revise(&mut *engine, &mut plies)?;
        blend_with_successors(&mut plies, end, labeller.lambda());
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
    settings: &SelfPlay,
    ply: usize,
    random: &mut Random,
) -> Result<String> {
    let lead = (2.0 * labels.value - 1.0).max(0.0);
    let passes = (labels.policy.iter()).any(|(name, share)| name == PASS && *share > 0.05);
    let is_single = labels.policy.len() < 2;
    let chance = match is_single && ply < RANDOM_OPENING {
        true => 0.5,
        false => EXPLORATION + WINNER_EXPLORATION * lead * lead,
    };
    let explores = !passes && random.random::<f32>() < chance;
    let power = match (explores, labels.value < 0.3) {
        (true, _) => 0.0,
        (false, true) => 2.0,
        (false, false) => 1.0,
    };
    let likely = (labels.policy).choose_weighted(random, |(_, share)| share.powf(power));
    let likely = likely.ok().map(|(name, _)| name.clone());
    let ignores_policy = explores && (is_single || random.random_bool(0.3));
    match likely {
        Some(name) if !ignores_policy => Ok(name),
        _ => random_move(engine, settings, random),
    }
}

/// A random move or, in a game where most moves are too bad to teach anything, the best of a few.
fn random_move(
    engine: &mut dyn Engine,
    settings: &SelfPlay,
    random: &mut Random,
) -> Result<String> {
    let mut moves = engine.legal_moves();
    if moves.len() > 1 {
        moves.retain(|name| name != PASS);
    }
    moves.shuffle(random);
    moves.truncate((moves.len() as f32 / 2.0).powf(random.random()).ceil() as usize);
    if !settings.screens_random_moves {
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

/// TD(λ): moves each position's labels towards those of the next, from the `end` backwards. The weight
/// is λ × min(1, 4 × the played move's share / the best share), so a random move passes nothing back.
fn blend_with_successors(plies: &mut [(String, Labels)], end: Option<Labels>, lambda: f32) {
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
