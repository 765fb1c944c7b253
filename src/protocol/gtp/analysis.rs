//! Live analysis in the formats of Leela Zero and KataGo, as KataGo's `docs/GTP_Extensions.md` has them.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Session;
use super::request::Request;
use crate::engine::{Options, Variation, Verdict};
use crate::game::{Move, Side};
use crate::io::input::quoted;
use crate::search::{Limits, Restriction, Signals};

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
                "minmoves" => wishes.moves = wishes.moves.max(request.number()?),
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
        wishes.moves = wishes.moves.min(most_moves);
        Ok(wishes)
    }

    fn move_info(&self, wishes: &Wishes, order: usize, line: &Variation) -> Option<String> {
        let tally = line.tally.filter(|tally| tally.visits > 0)?;
        let chances = line.score.chances(self.game.engine.score_scale());
        let (prior, lead) = (f64::from(tally.prior), tally.lead.unwrap_or(0.0));
        let figures = if wishes.is_katago {
            let utility = 2.0 * chances - 1.0;
            // The visits are not independent, so this is only a rough bound. GUIs sort by it.
            let lcb =
                (chances - (chances * (1.0 - chances) / f64::from(tally.visits)).sqrt()).max(0.0);
            format!(
                "utility {utility:.4} winrate {chances:.4} scoreMean {lead:.2} scoreStdev 0 \
                 scoreLead {lead:.2} scoreSelfplay {lead:.2} prior {prior:.4} lcb {lcb:.4}"
            )
        } else {
            format!("winrate {}", (chances * 1e4).round())
        };
        Some(format!(
            "info move {} visits {} {figures} order {order} pv {}",
            self.vertex(&line.moves[0]),
            tally.visits,
            self.vertices(&line.moves)
        ))
    }

    /// One line of analysis, if any move has had a visit.
    fn analysis(&self, wishes: &Wishes, verdict: &Verdict) -> Option<String> {
        let lines = verdict.variations.iter().take(wishes.moves).enumerate();
        let mut parts =
            Vec::from_iter(lines.filter_map(|(order, line)| self.move_info(wishes, order, line)));
        let (best, findings) = (verdict.variations.first()?, verdict.findings.as_ref()?);
        if parts.is_empty() {
            return None;
        }
        if wishes.is_katago && wishes.root_info {
            let chances = best.score.chances(self.game.engine.score_scale());
            let (visits, lead) = (findings.visits, best.tally?.lead.unwrap_or(0.0));
            parts.push(format!(
                "rootInfo visits {visits} winrate {chances:.4} scoreMean {lead:.2} scoreLead {lead:.2}"
            ));
        }
        if wishes.is_katago && wishes.ownership && !findings.ownership.is_empty() {
            let sign = [1.0, -1.0][wishes.side.index()];
            parts.push("ownership".to_owned());
            parts.extend(
                findings
                    .ownership
                    .iter()
                    .map(|owner| format!("{:.3}", sign * owner)),
            );
        }
        Some(parts.join(" "))
    }

    pub(super) fn generate_with_analysis(&mut self, request: &mut Request<'_>) -> Result<String> {
        let wishes = self.wishes(request)?;
        let verdict = self.think_within(wishes.side, wishes.restrictions.clone())?;
        let analysis = self.analysis(&wishes, &verdict).unwrap_or_default();
        let played = self.act(wishes.side, &verdict, true)?;
        Ok(format!("\n{analysis}\nplay {played}"))
    }

    /// Prints a reply that grows by a line at each interval, until `wait_for_input` returns.
    pub(super) fn analyse(
        &mut self,
        request: &mut Request<'_>,
        wait_for_input: impl FnOnce(),
    ) -> Result<()> {
        let wishes = self.wishes(request)?;
        self.game.give_turn(wishes.side)?;
        let (signals, id, say) = (Signals::default(), request.id, self.outlet.clone());
        thread::scope(|scope| {
            let analyst = thread::Builder::new().spawn_scoped(scope, || {
                say(&format!("={id}"));
                if let Err(error) = self.keep_analysing(&wishes, &signals) {
                    say(&format!("error: {error:#}"));
                }
                say("");
            });
            let analyst = analyst.context("cannot start a thread")?;
            wait_for_input();
            signals.stop();
            analyst.join().map_err(|_| anyhow!("the analysis failed"))
        })?;
        self.game.restore()
    }

    /// Each search goes on with the tree of the one before.
    fn keep_analysing(&mut self, wishes: &Wishes, signals: &Signals) -> Result<()> {
        let limits = Limits {
            move_time: Some(wishes.interval),
            restrictions: wishes.restrictions.clone(),
            ..Limits::default()
        };
        let options = Options {
            multi_pv: wishes.moves,
            skill: Options::default().skill,
            ..self.preferences.options.clone()
        };
        while !signals.is_stopped() {
            let verdict = (self.game.engine).search(&limits, &options, signals, &|_| {})?;
            if let Some(line) = self.analysis(wishes, &verdict) {
                (self.outlet)(&line);
            }
        }
        Ok(())
    }
}
