//! A search's report in KataGo's terms. The fields have its names, and are in its order.

use serde::Serialize;

use crate::engine::{Info, Variation};
use crate::game::{PASS, Side};

/// A move of Go as GTP writes it.
pub fn go_vertex(name: &str) -> String {
    match name {
        PASS => name.to_owned(),
        _ => name.to_ascii_uppercase(),
    }
}

/// Turns the figures of the side to move into those of the side that they are shown for.
#[derive(Clone, Copy)]
pub struct Perspective {
    pub mover: Side,
    pub viewer: Side,
}

impl Perspective {
    pub fn chances(self, chances: f32) -> f32 {
        if self.mover == self.viewer {
            chances
        } else {
            1.0 - chances
        }
    }

    /// For a lead or an owner.
    pub fn signed(self, value: f32) -> f32 {
        if self.mover == self.viewer {
            value
        } else {
            -value
        }
    }
}

/// What a position, or the position after a move, is worth.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Worth {
    pub score_lead: f32,
    pub score_mean: f32,
    pub score_selfplay: f32,
    pub score_stdev: f32,
    pub utility: f32,
    pub visits: u32,
    pub weight: f32,
    pub winrate: f32,
}

fn utility(chances: f32) -> f32 {
    2.0 * chances - 1.0
}

impl Worth {
    fn new(view: Perspective, visits: u32, chances: f32, lead: f32, deviation: f32) -> Self {
        let (winrate, lead) = (view.chances(chances), view.signed(lead));
        Self {
            score_lead: lead,
            score_mean: lead,
            score_selfplay: lead,
            score_stdev: deviation,
            utility: utility(winrate),
            visits,
            weight: visits as f32,
            winrate,
        }
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MoveFigures {
    pub edge_visits: u32,
    pub edge_weight: f32,
    pub lcb: f32,
    #[serde(rename = "move")]
    pub vertex: String,
    pub order: usize,
    pub prior: f32,
    pub pv: Vec<String>,
    pub utility_lcb: f32,
    #[serde(flatten)]
    pub worth: Worth,
}

pub struct Figures {
    /// The best first, with or without visits.
    pub moves: Vec<MoveFigures>,
    pub root: Worth,
    /// Empty unless the search was asked for it.
    pub ownership: Vec<f32>,
}

impl Figures {
    /// None unless the search counts visits. Lines are cut to `line_length` moves.
    pub fn of(info: &Info<'_>, view: Perspective, line_length: usize) -> Option<Self> {
        let figures = |(order, line): (usize, &Variation)| {
            let tally = line.tally?;
            // A tree search scores in chances, which need no scale.
            let chances = line.score.chances(1.0) as f32;
            let lead = tally.lead.unwrap_or(0.0);
            let lcb = view.chances(tally.lcb.clamp(0.0, 1.0));
            Some(MoveFigures {
                edge_visits: tally.visits,
                edge_weight: tally.visits as f32,
                lcb,
                vertex: go_vertex(&line.moves[0]),
                order,
                prior: tally.prior,
                pv: (line.moves.iter().take(line_length))
                    .map(|name| go_vertex(name))
                    .collect(),
                utility_lcb: utility(lcb),
                worth: Worth::new(view, tally.visits, chances, lead, tally.deviation),
            })
        };
        let root = info.root?;
        let of_black = Perspective {
            mover: Side::First,
            ..view
        };
        Some(Self {
            moves: info
                .variations
                .iter()
                .enumerate()
                .filter_map(figures)
                .collect(),
            root: Worth::new(
                view,
                info.root_visits?,
                root.chances,
                root.lead,
                root.deviation(),
            ),
            ownership: info
                .ownership
                .iter()
                .map(|&owner| of_black.signed(owner))
                .collect(),
        })
    }
}
