//! The standings as text and as JSON.

use serde_json::{Value, json};

use super::ratings::Rating;
use super::standings::{Standings, Tally};
use crate::arena::setup::sprt::Model;
use crate::arena::setup::statistics::{Estimate, ratings};
use crate::io::output::printable;

fn percent(tally: &Tally) -> f64 {
    100.0 * tally.points() / tally.played().max(1) as f64
}

fn with_error(value: f64, error: Option<f64>) -> String {
    match error {
        Some(error) => format!("{value:+.1} +/- {error:.1}"),
        None => format!("{value:+.1} (no spread to give an error)"),
    }
}

fn estimate_text(tally: &Tally) -> String {
    let estimate = Estimate::new(tally.samples());
    let mut parts = Vec::new();
    parts.extend((estimate.elo).map(|elo| format!("Elo {}", with_error(elo, estimate.elo_error))));
    parts.extend(estimate.elo_bound.map(|bound| {
        let side = if tally.points() > 0.0 {
            "above"
        } else {
            "below"
        };
        format!("Elo {side} {bound:+.1} (95% sure)")
    }));
    parts.extend(
        (estimate.nelo).map(|nelo| format!("nElo {}", with_error(nelo, estimate.nelo_error))),
    );
    parts.extend(estimate.los.map(|los| format!("LOS {:.1}%", 100.0 * los)));
    parts.join(", ")
}

fn tally_json(tally: &Tally) -> Value {
    let [losses, draws, wins] = tally.games;
    json!({
        "games": tally.played(),
        "wins": wins,
        "draws": draws,
        "losses": losses,
        "pairs": tally.pairs,
        "score": (tally.played() > 0).then(|| percent(tally) / 100.0),
    })
}

/// Pads each column: the first to the left, the others to the right.
pub fn aligned(rows: &[Vec<String>]) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let line = |row: &Vec<String>| {
        let cell = |(column, text): (usize, &String)| match (column, width(column).unwrap_or(0)) {
            (0, width) => format!("{text:<width$}"),
            (_, width) => format!("  {text:>width$}"),
        };
        row.iter().enumerate().map(cell).collect()
    };
    rows.iter().map(line).collect()
}

impl Standings {
    pub fn render(&self, as_json: bool) -> String {
        if as_json {
            return self.json().to_string();
        }
        let game = self.game.split(",data=").next().unwrap_or_default();
        let game = game.split(":data=").next().unwrap_or_default();
        let planned = self.planned.map(|planned| format!(" of {planned}"));
        let mut lines = vec![format!(
            "{game}: {}{} games",
            self.played,
            planned.unwrap_or_default()
        )];
        match &self.names[..] {
            _ if self.played == 0 => {}
            [first, second] if self.pooled.is_none() => lines.extend(self.duel(first, second)),
            _ => lines.extend(self.crosstable()),
        }
        lines.extend(self.test_text());
        lines.extend(
            self.faults.iter().map(|(&(seat, kind), count)| {
                format!("{} lost {count} by {kind}", self.names[seat])
            }),
        );
        if self.disputes > 0 {
            lines.push(format!(
                "{} ended in a dispute over dead stones, which the referee decided",
                self.disputes
            ));
        }
        printable(&lines.join("\n"))
    }

    fn duel(&self, first: &str, second: &str) -> [String; 3] {
        let tally = &self.tallies[0][1];
        let [losses, draws, wins] = tally.games;
        [
            format!(
                "{first} vs {second}: {wins} wins, {draws} draws, {losses} losses, {:.1}%",
                percent(tally)
            ),
            format!("Pairs with 0 to 2 points: {:?}", tally.pairs),
            estimate_text(tally),
        ]
    }

    /// Each engine's index with its rating, best first.
    fn ranking(&self) -> Vec<(usize, Rating)> {
        let ratings = self.pooled.clone().unwrap_or_else(|| {
            let points = |row: &Vec<Tally>| row.iter().map(Tally::points).collect();
            let points: Vec<Vec<f64>> = self.tallies.iter().map(points).collect();
            // The ratings average 0, so an engine's rating is this share of its lead over the others.
            let share = 1.0 - 1.0 / self.names.len() as f64;
            let rating = |(seat, elo)| Rating {
                elo,
                error: (Estimate::new(self.total(seat).samples()).elo_error)
                    .map(|error| share * error),
            };
            ratings(&points)
                .into_iter()
                .enumerate()
                .map(rating)
                .collect()
        });
        let mut ranking: Vec<_> = ratings.into_iter().enumerate().collect();
        ranking.sort_by(|one, other| other.1.elo.total_cmp(&one.1.elo));
        ranking
    }

    fn crosstable(&self) -> Vec<String> {
        let ranking = self.ranking();
        let head = ["Engine", "Rating", "+/-", "Games", "W-D-L", "Score"].map(str::to_owned);
        let ranks = (1..=ranking.len()).map(|rank| rank.to_string());
        let mut rows = vec![head.into_iter().chain(ranks).collect()];
        for (rank, &(seat, rating)) in (1..).zip(&ranking) {
            let total = self.total(seat);
            let [losses, draws, wins] = total.games;
            let mut row = vec![
                format!("{rank} {}", self.names[seat]),
                match self.pooled {
                    Some(_) => format!("{:.1}", rating.elo),
                    None => format!("{:+.0}", rating.elo),
                },
                (rating.error).map_or("-".to_owned(), |error| format!("{error:.0}")),
                total.played().to_string(),
                format!("{wins}-{draws}-{losses}"),
                format!("{:.1}%", percent(&total)),
            ];
            row.extend(
                ranking
                    .iter()
                    .map(|&(other, _)| match self.tallies[seat][other] {
                        tally if tally.played() == 0 => ".".to_owned(),
                        tally => format!("{}/{}", tally.points(), tally.played()),
                    }),
            );
            rows.push(row);
        }
        aligned(&rows)
    }

    fn test_text(&self) -> Option<String> {
        let (test, llr) = self.test()?;
        let [lower, upper] = test.bounds();
        let unit = match test.model {
            Model::Normalized => "nElo",
            Model::Logistic => "Elo",
        };
        let verdict =
            (test.verdict(llr)).map_or("undecided".to_owned(), |name| format!("{name} accepted"));
        Some(format!(
            "SPRT [{}, {}] {unit}: LLR {llr:.2} ({lower:.2}, {upper:.2}), {verdict}",
            test.elo0, test.elo1
        ))
    }

    pub fn json(&self) -> Value {
        let engines = self.ranking().into_iter().map(|(seat, rating)| {
            let faults = self.faults.iter().filter(|((loser, _), _)| *loser == seat);
            let mut engine = tally_json(&self.total(seat));
            engine["name"] = json!(self.names[seat]);
            engine["rating"] = json!(rating.elo);
            engine["rating_error"] = json!(rating.error);
            engine["faults"] = faults
                .map(|((_, kind), &count)| (kind.to_string(), count))
                .collect();
            engine
        });
        let seats = 0..self.names.len();
        let pairings = (seats.clone())
            .flat_map(|seat| (seat + 1..seats.end).map(move |other| (seat, other)))
            .filter(|&(seat, other)| self.tallies[seat][other].played() > 0)
            .map(|(seat, other)| self.pairing_json(seat, other));
        let sprt = self.test().map(|(test, llr)| {
            let mut sprt = json!(test);
            sprt["llr"] = json!(llr);
            sprt["bounds"] = json!(test.bounds());
            sprt["accepted"] = json!(test.verdict(llr));
            sprt
        });
        json!({
            "game": self.game,
            "games": self.played,
            "planned": self.planned,
            "engines": Value::from_iter(engines),
            "pairings": Value::from_iter(pairings),
            "sprt": sprt,
            "disputes": self.disputes,
        })
    }

    fn pairing_json(&self, seat: usize, other: usize) -> Value {
        let tally = &self.tallies[seat][other];
        let mut pairing = tally_json(tally);
        pairing["engine"] = json!(self.names[seat]);
        pairing["opponent"] = json!(self.names[other]);
        if let Value::Object(estimate) = json!(Estimate::new(tally.samples())) {
            for (key, value) in estimate {
                pairing[key] = value;
            }
        }
        pairing
    }
}
