//! The flags that `match` and `tune` share: how games are set up, run and ended.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, FromArgMatches, value_parser};

use super::or_usage;
use crate::arena::setup::adjudication::Adjudication;
use crate::arena::setup::{OpeningSource, Setup};
use crate::cli::resources;
use crate::driver::config::EngineConfig;
use crate::driver::key_values::file_word;
use crate::engine::MAX_GAME_PLIES;
use crate::game::Spec;
use crate::games;

#[derive(Args)]
pub struct Conditions {
    /// Games at a time; 0 for one on each core, and -N to leave N cores free
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true, value_parser = value_parser!(i16).range(-1024..=1024).map(games_at_a_time))]
    pub concurrency: usize,
    /// plies=N for generated openings (0: the start position) [candidates=N], or file=PATH [order=random] [plies=N]; start=N
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    openings: Vec<String>,
    /// Decides the openings and the engines' Seed
    #[arg(long, alias = "srand", value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Give up for an engine whose score stays low: score= [movecount=1] [twosided=false]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    resign: Option<Vec<String>>,
    /// Draw when both scores stay near zero: score= [movecount=1] [movenumber=0]
    #[arg(long, value_name = "KEY=VALUE", num_args = 1..)]
    draw: Option<Vec<String>>,
    /// Draw a game that reaches this many plies
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = value_parser!(u32).range(1..=MAX_GAME_PLIES as i64))]
    maxplies: u32,
    /// The same in moves of both sides
    #[arg(long, value_name = "N", conflicts_with = "maxplies", value_parser = value_parser!(u32).range(1..=MAX_GAME_PLIES as i64 / 2))]
    maxmoves: Option<u32>,
    /// Append every line exchanged with the engines
    #[arg(long, value_name = "FILE", value_parser = file_word)]
    pub log: Option<PathBuf>,
}

fn games_at_a_time(asked: i16) -> usize {
    let count = usize::from(asked.unsigned_abs());
    match asked {
        1.. => count,
        _ => resources::all_cores().saturating_sub(count).max(1),
    }
}

impl Conditions {
    /// A round robin under these conditions.
    pub fn setup(&self, game: &Spec, engines: Vec<EngineConfig>, rounds: u32) -> Result<Setup> {
        let adjudication = or_usage(Adjudication::new(
            (self.maxmoves).map_or(self.maxplies as usize, |moves| 2 * moves as usize),
            self.resign.as_deref(),
            self.draw.as_deref(),
        ));
        games::check_two_players(game)?;
        let game = game.self_contained()?;
        games::open(&game)?;
        let openings =
            OpeningSource::new(&self.openings, &game, self.seed).context("--openings")?;
        Ok(Setup::new(
            game.to_string(),
            engines,
            rounds,
            self.seed,
            openings,
            adjudication,
        ))
    }
}

/// A flag that is given several times, with several words each time.
pub trait RepeatedFlag {
    const NAME: &str;
    const HELP: &str;
}

/// The words of each occurrence of a flag, which clap's derive would run together.
pub struct Occurrences<F>(pub Vec<Vec<String>>, std::marker::PhantomData<F>);

impl<F: RepeatedFlag> Args for Occurrences<F> {
    fn augment_args(command: clap::Command) -> clap::Command {
        let flag = Arg::new(F::NAME).long(F::NAME).value_name("KEY=VALUE");
        command.arg(flag.num_args(0..).action(ArgAction::Append).help(F::HELP))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl<F: RepeatedFlag> FromArgMatches for Occurrences<F> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let occurrences = matches.get_occurrences(F::NAME).into_iter().flatten();
        let words = occurrences.map(|words| words.cloned().collect());
        Ok(Self(words.collect(), std::marker::PhantomData))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|occurrences| *self = occurrences)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zero_games_at_a_time_are_one_for_each_core() {
        let cores = resources::all_cores();
        let expected = [3, cores, cores.max(2) - 1, 1];
        assert_eq!([3, 0, -1, -1024].map(games_at_a_time), expected);
    }
}
