//! Live analysis in the formats of Leela Zero and KataGo, as KataGo's `docs/GTP_Extensions.md` has them.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::Session;
use super::request::Request;
use super::thinking::until_input;
use crate::engine::{Event, Info, Options};
use crate::game::{Move, Side};
use crate::io::input::quoted;
use crate::io::output::Outlet;
use crate::protocol::katago::{Config, Figures, MoveFigures, Worth};
use crate::search::{Limits, Reporting, Restriction};

const USUAL_MOVES: usize = 10;
/// KataGo's switches for figures that the network does not give.
const IGNORED: [&str; 6] = [
    "ownershipstdev",
    "movesownership",
    "movesownershipstdev",
    "pvvisits",
    "pvedgevisits",
    "noresultvalue",
];

/// What a command asks for.
struct Wishes {
    is_katago: bool,
    side: Side,
    interval: Duration,
    moves: usize,
    /// So many moves are shown even if they have had no visit.
    fewest_moves: usize,
    config: Config,
    restrictions: Vec<Restriction>,
    ownership: bool,
    root_info: bool,
}

fn switch(request: &mut Request<'_>) -> Result<bool> {
    let word = request.word("true or false")?;
    let switch = word.to_ascii_lowercase().parse().ok();
    switch.with_context(|| format!("syntax error: expected true or false, not {}", quoted(word)))
}

impl Session {
    /// Reads a colour, an interval and keywords with their values, in any order.
    fn wishes(&self, request: &mut Request<'_>) -> Result<Wishes> {
        let board = (self.game.engine.go_board()).context("only Go can be analysed")?;
        let mut wishes = Wishes {
            is_katago: request.name.starts_with("kata"),
            side: self.game.engine.side_to_move(),
            interval: Duration::from_secs(1),
            moves: USUAL_MOVES,
            fewest_moves: 0,
            config: self.preferences.config.clone(),
            restrictions: Vec::new(),
            ownership: false,
            root_info: false,
        };
        let interval = |centiseconds: u32| Duration::from_millis(10) * centiseconds.max(5);
        let mut most_moves = usize::MAX;
        while let Some(word) = request.next_word() {
            match word.to_ascii_lowercase().as_str() {
                "b" | "black" => wishes.side = Side::First,
                "w" | "white" => wishes.side = Side::Second,
                "interval" => wishes.interval = interval(request.number()?),
                "minmoves" => wishes.fewest_moves = request.number()?,
                "maxmoves" => most_moves = request.number()?,
                "ownership" => wishes.ownership = switch(request)?,
                "rootinfo" => wishes.root_info = switch(request)?,
                keyword @ ("allow" | "avoid") => {
                    let side = request.colour()?;
                    let names = request.word("vertices")?.split(',');
                    let names = names
                        .filter(|name| !name.eq_ignore_ascii_case("resign") && !name.is_empty());
                    let moves: Result<Vec<Move>> = names.map(|name| board.move_at(name)).collect();
                    wishes.restrictions.push(Restriction {
                        side,
                        moves: moves?,
                        are_allowed: keyword == "allow",
                        plies: request.number()?,
                    });
                }
                keyword if IGNORED.contains(&keyword) => drop(switch(request)?),
                other => match other.parse() {
                    Ok(centiseconds) => wishes.interval = interval(centiseconds),
                    Err(_) => bail!(
                        "syntax error: expected a colour, an interval, minmoves, maxmoves, allow, \
                         avoid, ownership or rootInfo, not {}",
                        quoted(word)
                    ),
                },
            }
        }
        ensure!(most_moves > 0, "maxmoves must be at least 1");
        wishes.moves = wishes.moves.max(wishes.fewest_moves).min(most_moves);
        Ok(wishes)
    }

    pub(super) fn generate_with_analysis(&mut self, request: &mut Request<'_>) -> Result<()> {
        let wishes = self.wishes(request)?;
        let limits = wishes.limits(self.limits(wishes.side));
        let options = Options {
            ownership: wishes.ownership,
            ..self.preferences.options.clone()
        };
        self.game.give_turn(wishes.side)?;
        let say = self.outlet.clone();
        say(&format!("={}", request.id));
        let verdict = self.think_within(wishes.side, &limits, &options, &wishes.reporter(&say));
        match verdict.and_then(|verdict| self.act(wishes.side, &verdict, true)) {
            Ok(played) => say(&format!("play {played}\n")),
            Err(error) => say(&format!("error: {error:#}\n")),
        }
        Ok(())
    }

    /// Prints a reply that grows by a line at each interval, until `wait_for_input` returns.
    pub(super) fn analyse(
        &mut self,
        request: &mut Request<'_>,
        wait_for_input: impl FnOnce(),
    ) -> Result<()> {
        let wishes = self.wishes(request)?;
        let limits = wishes.limits(Limits::default());
        let options = Options {
            multi_pv: wishes.moves,
            ownership: wishes.ownership,
            skill: Options::default().skill,
            ..self.preferences.options.clone()
        };
        self.game.give_turn(wishes.side)?;
        let say = self.outlet.clone();
        let engine = &mut self.game.engine;
        until_input(wait_for_input, |signals| {
            say(&format!("={}", request.id));
            if let Err(error) = engine.search(&limits, &options, signals, &wishes.reporter(&say)) {
                say(&format!("error: {error:#}"));
            }
            say("");
        })?;
        self.game.restore()
    }
}

/// KataGo's words for what a position is worth.
fn worth_text(worth: &Worth) -> String {
    format!(
        "utility {:.4} winrate {:.4} scoreMean {:.2} scoreStdev {:.2} scoreLead {:.2} scoreSelfplay {:.2}",
        worth.utility,
        worth.winrate,
        worth.score_mean,
        worth.score_stdev,
        worth.score_lead,
        worth.score_selfplay
    )
}

impl Wishes {
    fn limits(&self, usual: Limits) -> Limits {
        Limits {
            restrictions: self.restrictions.clone(),
            reporting: Some(Reporting {
                interval: self.interval,
                lines: self.moves,
            }),
            ..usual
        }
    }

    /// A listener that prints each report of a search.
    fn reporter<'a>(&'a self, say: &'a Outlet) -> impl Fn(Event<'_>) + Sync + 'a {
        move |event| {
            if let Event::Info(info) = event
                && let Some(line) = self.analysis(info)
            {
                say(&line);
            }
        }
    }

    fn move_info(&self, figures: &MoveFigures) -> String {
        let MoveFigures {
            vertex,
            order,
            prior,
            lcb,
            utility_lcb,
            pv,
            worth,
            ..
        } = figures;
        let numbers = if self.is_katago {
            format!(
                "{} prior {prior:.4} lcb {lcb:.4} utilityLcb {utility_lcb:.4}",
                worth_text(worth)
            )
        } else {
            let [winrate, prior, lcb] =
                [worth.winrate, *prior, *lcb].map(|share| (share * 1e4).round());
            format!("winrate {winrate} prior {prior} lcb {lcb}")
        };
        format!(
            "info move {vertex} visits {} {numbers} order {order} pv {}",
            worth.visits,
            pv.join(" ")
        )
    }

    /// One line of analysis, if there is a move to show.
    fn analysis(&self, info: &Info<'_>) -> Option<String> {
        let view = self.config.perspective(self.side);
        let Figures {
            moves,
            root,
            ownership,
        } = Figures::of(info, view, self.config.line_length())?;
        let shown = moves
            .iter()
            .filter(|mv| mv.worth.visits > 0 || mv.order < self.fewest_moves);
        let mut parts = Vec::from_iter(shown.map(|mv| self.move_info(mv)));
        if parts.is_empty() {
            return None;
        }
        if self.is_katago && self.root_info {
            parts.push(format!(
                "rootInfo visits {} {}",
                root.visits,
                worth_text(&root)
            ));
        }
        if self.is_katago && !ownership.is_empty() {
            parts.push("ownership".to_owned());
            parts.extend(ownership.iter().map(|owner| format!("{owner:.3}")));
        }
        Some(parts.join(" "))
    }
}
