//! Go on any graph.

mod abilities;
mod board;
mod eval;
mod graph;
mod handicap;
mod hints;
mod katago;
mod life;
mod network;
mod notation;
mod ownership;
mod passing;
mod playout;
mod rules;
mod scene;
mod scoring;
mod solver;
mod tactics;
mod view;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::Result;

use super::Entry;
use crate::engine::{GameEngine, Intent, Players, Root};
use crate::game::{Kind, Parameter, Settings, Side, Stop};
use crate::learn::{Learned, Learner};
use crate::search::{AlphaBeta, Player, Solver};
use board::Stone;
use graph::{Graph, MAX_POINTS, Point};
pub use network::TUNABLES;
use rules::{Go, RuleSet};
use scoring::Scoring;

pub const ENTRIES: &[Entry] = &[Entry {
    name: "go",
    summary: "surround more of the board, which may be any graph",
    players: 2,
    parameters: &[
        Parameter {
            name: "size",
            kind: Kind::Size(1, 25),
            default: "19",
            help: "a grid's points, or a lattice's cells; each lattice has its own default",
        },
        Parameter {
            name: "board",
            kind: Kind::Choice(graph::BOARDS),
            default: "grid",
            help: "a grid, a grid with sides joined, or a lattice",
        },
        Parameter {
            name: "join",
            kind: Kind::Text,
            default: "",
            help: "sides of the grid to link point by point, as in E-W+N-S",
        },
        Parameter {
            name: "twist",
            kind: Kind::Text,
            default: "",
            help: "sides of the grid to link in opposite order",
        },
        Parameter {
            name: "edges",
            kind: Kind::Text,
            default: "",
            help: "any graph, as in a-b+b-c",
        },
        Parameter {
            name: "file",
            kind: Kind::File,
            default: "",
            help: "an edge list or a lattice file",
        },
        Parameter {
            name: "komi",
            kind: Kind::Number(-(MAX_POINTS as f64), MAX_POINTS as f64),
            default: "7.5",
            help: "the points added to White's count",
        },
        Parameter {
            name: "rules",
            kind: Kind::Choice(&Scoring::NAMES),
            default: "area",
            help: "how the game is counted; japanese is by territory and prisoners",
        },
        Parameter {
            name: "handicap",
            kind: Kind::Integer(0, MAX_POINTS as u64 / 2),
            default: "0",
            help: "from 2 on, the black stones on the board before White moves first",
        },
        Parameter {
            name: "suicide",
            kind: Kind::Flag,
            default: "false",
            help: "whether a move may capture its own chain",
        },
        Parameter {
            name: "superko",
            kind: Kind::Choice(&["positional", "situational"]),
            default: "",
            help: "no position may recur, or, as under aga and japanese, none with the same side to move",
        },
    ],
    presets: scene::PRESETS,
    examples: &[
        "go:size=5",
        "go:board=klein,size=4x3,suicide=true,superko=situational,komi=0",
        "go:board=diamond,size=2,handicap=2,rules=chinese",
        "go:size=3,rules=japanese",
        "go:edges=Hub-a+Hub-b+Hub-c+Hub-d+Hub-e+a-b+x-y+alone,komi=0.5",
    ],
    bench_depth: 2,
    open: |settings| {
        // The network is decoded where no error can be reported, so any download happens here.
        network::NETWORK_FILE.bytes()?;
        Ok(GameEngine::boxed(start(settings)?))
    },
}];

fn start(settings: &Settings<'_>) -> Result<Go> {
    let scoring = Scoring::named(&settings.choice("rules")).unwrap_or(Scoring::Area);
    let rules = RuleSet {
        scoring,
        komi: settings.number("komi"),
        suicide: settings.flag("suicide"),
        situational: match settings.is_given("superko") {
            true => settings.choice("superko") == "situational",
            false => matches!(scoring, Scoring::Aga | Scoring::Japanese),
        },
    };
    let mut game = Go::new(Arc::new(Graph::from_settings(settings)?), rules);
    match settings.integer("handicap") as usize {
        0 | 1 => Ok(game),
        stones => {
            let points = handicap::spread(game.graph(), stones)?;
            let stones: Vec<(Point, Stone)> = points.iter().map(|&at| (at, Stone::Black)).collect();
            game.handicap = stones.len() as u16;
            game.set_up(&stones, Side::Second)
        }
    }
}

impl Players for Go {
    /// A node is a whole playout.
    const NODE_COST: f64 = 25.0;

    fn root(&self, intent: Intent, stop: Stop<'_>) -> Root<Self> {
        passing::root(self, intent, stop)
    }

    fn classic(&self, _bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(Box::new(eval::RulesOfThumb))
    }

    fn solver(&self, bytes: usize) -> Result<Option<Box<dyn Solver<Self>>>> {
        // The solver's bounds are those of areas.
        if self.counts_territory() {
            return Ok(None);
        }
        let solver = solver::ProofSearch::new(bytes, self.graph().size())?;
        Ok(Some(Box::new(solver)))
    }

    fn strongest(&self, bytes: usize) -> Result<Box<dyn Player<Self>>> {
        Ok(match self.learned {
            Learned::None => Box::new(AlphaBeta::new(bytes)?),
            _ => Box::new(self.network_search(bytes)?),
        })
    }

    fn learner(&mut self) -> Option<&mut dyn Learner> {
        Some(self)
    }
}
