//! Picking games by player, result and termination, and listing them.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueEnum};

use crate::arena::storing::finished_game::FinishedGame;
use crate::driver::Termination;
use crate::game::{Outcome, Side};
use crate::io::input::quoted;
use crate::io::output::printable;
use crate::record::pgn;

#[derive(Clone, Copy, ValueEnum)]
enum WantedResult {
    #[value(name = "1-0")]
    FirstWins,
    #[value(name = "0-1")]
    SecondWins,
    #[value(alias = "1/2-1/2")]
    Draw,
    Win,
    Loss,
}

#[derive(Default, Args)]
pub struct Selection {
    /// Only this engine's games; given twice, only those between the two
    #[arg(long, value_name = "NAME")]
    player: Vec<String>,
    /// Only these results; win and loss are the first --player's
    #[arg(long, value_delimiter = ',', requires_ifs = [("win", "player"), ("loss", "player")])]
    result: Vec<WantedResult>,
    /// Only games that ended so, such as crash or time-forfeit; fault stands for any forfeit
    #[arg(long, value_name = "HOW", value_delimiter = ',', value_parser = terminations)]
    termination: Vec<Terminations>,
}

#[derive(Clone)]
struct Terminations(Vec<Termination>);

fn terminations(word: &str) -> Result<Terminations> {
    let word = word.to_lowercase().replace(['-', '_'], " ");
    let is_meant =
        |kind: &Termination| kind.to_string() == word || word == "fault" && kind.is_fault();
    let kinds = Vec::from_iter(Termination::ALL.into_iter().filter(is_meant));
    let names = Termination::ALL.map(|kind| kind.to_string().replace(' ', "-"));
    ensure!(
        !kinds.is_empty(),
        "expected fault or one of {}",
        names.join(", ")
    );
    Ok(Terminations(kinds))
}

impl Selection {
    pub fn is_all(&self) -> bool {
        self.player.is_empty() && self.result.is_empty() && self.termination.is_empty()
    }

    /// What is asked for, as in `player ada, result loss`. It is empty if all games are taken.
    pub fn in_words(&self) -> String {
        let results = self.result.iter().filter_map(ValueEnum::to_possible_value);
        let results = Vec::from_iter(results.map(|value| value.get_name().to_owned()));
        let kinds = self.termination.iter().flat_map(|kinds| &kinds.0);
        let kinds = Vec::from_iter(kinds.map(ToString::to_string));
        let parts = [
            ("player", self.player.join(" against ")),
            ("result", results.join(" or ")),
            ("ending", kinds.join(" or ")),
        ];
        let given = parts.iter().filter(|(_, wanted)| !wanted.is_empty());
        Vec::from_iter(given.map(|(what, wanted)| format!("{what} {wanted}"))).join(", ")
    }

    pub fn check_names(&self, names: &HashSet<&String>) -> Result<()> {
        if let Some(stranger) = self.player.iter().find(|name| !names.contains(name)) {
            let mut names = Vec::from_iter(names.iter().map(|name| name.as_str()));
            names.sort_unstable();
            bail!(
                "no game is by {}; the engines are {}",
                quoted(stranger),
                names.join(", ")
            );
        }
        Ok(())
    }

    pub fn takes(&self, game: &FinishedGame) -> bool {
        let player = self.player.first().map(String::as_str);
        let has_result = |wanted: &WantedResult| match wanted {
            WantedResult::FirstWins => game.result == Outcome::Win(Side::First),
            WantedResult::SecondWins => game.result == Outcome::Win(Side::Second),
            WantedResult::Draw => game.result == Outcome::Draw,
            WantedResult::Win => game.loser().is_some() && game.loser() != player,
            WantedResult::Loss => game.loser() == player,
        };
        let ended_so = |kinds: &Terminations| kinds.0.contains(&game.termination);
        (self.player.iter()).all(|name| [&game.first, &game.second].contains(&name))
            && (self.result.is_empty() || self.result.iter().any(has_result))
            && (self.termination.is_empty() || self.termination.iter().any(ended_so))
    }
}

/// A table with a line for each game.
pub fn listing(games: &[&FinishedGame]) -> String {
    let lengths = games.iter().flat_map(|game| [&game.first, &game.second]);
    let width = lengths
        .map(|name| name.chars().count())
        .fold("Second".len(), usize::max);
    let line = |[number, round, first, second, result, plies, ending]: [String; 7]| {
        format!(
            "{number:>6}  {round:>5}  {first:width$}  {second:width$}  {result:7}  {plies:>5}  {ending}"
        )
    };
    let row = |game: &&FinishedGame| {
        let ending = format!("{}: {}", game.termination, game.reason);
        [
            game.number.to_string(),
            game.round.to_string(),
            game.first.clone(),
            game.second.clone(),
            pgn::result_text(Some(game.result)).to_owned(),
            game.moves.len().to_string(),
            ending.trim_end_matches(": ").to_owned(),
        ]
    };
    let head = [
        "Game",
        "Round",
        "First",
        "Second",
        "Result",
        "Plies",
        "Termination",
    ];
    let rows = [head.map(str::to_owned)]
        .into_iter()
        .chain(games.iter().map(row));
    printable(&Vec::from_iter(rows.map(line)).join("\n"))
}
