//! Connect Four, on any board that fits a 128-bit word, with lines of three to six.

mod board;
mod book;
mod eval;
mod features;
mod notation;
mod rules;
mod scene;
mod solver;
mod view;

use anyhow::{Result, ensure};

use super::Entry;
use crate::engine::{Abilities, Engine, GameEngine, Grid, Players};
use crate::game::{Kind, Parameter, Settings};
use crate::learn::Learner;
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;
use crate::search::{Books, PlainAlphaBeta, Player, Solver};
use board::Board;
use notation::Spelling;
use rules::Connect4;

const MAX_WIDTH: u32 = 26;

pub const ENTRIES: &[Entry] = &[Entry {
    name: "connect4",
    summary: "drop discs into columns, and be the first to make a line",
    players: 2,
    parameters: &[
        Parameter {
            name: "size",
            kind: Kind::Size(1, 127),
            default: "7x6",
            help: "at most 26 columns, with width x (height + 1) at most 128",
        },
        Parameter {
            name: "connect",
            kind: Kind::Integer(3, 6),
            default: "4",
            help: "the length of a winning line",
        },
        Parameter {
            name: "notation",
            kind: Kind::Choice(&Spelling::NAMES),
            default: "letters",
            help: "how moves are printed: d, 4, 3 or P@d1",
        },
    ],
    presets: scene::PRESETS,
    examples: &[
        "connect4",
        "connect4:size=5x4,connect=3,notation=digits0",
        "connect4:size=8x7,notation=drop",
        "connect4:size=12x9,connect=5,notation=digits",
        "connect4:size=2x40,connect=6",
    ],
    bench_depth: 15,
    open,
}];

fn open(settings: &Settings<'_>) -> Result<Box<dyn Engine>> {
    let (width, height) = settings.size("size");
    let bits = width * (height + 1);
    ensure!(
        width <= MAX_WIDTH && bits <= 128,
        "size cannot be '{width}x{height}'; expected at most {MAX_WIDTH} columns, and width x (height + 1) at most 128"
    );
    let connect = settings.integer("connect") as u32;
    let spelling = Spelling::named(&settings.choice("notation"));
    Ok(if bits <= 64 {
        GameEngine::boxed(Connect4::<u64>::new(
            Board::new(width, height, connect),
            spelling,
        ))
    } else {
        GameEngine::boxed(Connect4::<u128>::new(
            Board::new(width, height, connect),
            spelling,
        ))
    })
}

impl<W: Word> Connect4<W> {
    /// The `classic` player's evaluation.
    fn classic_value(&self) -> i32 {
        accelerated!(|_simd| self.line_balance(),)
    }
}

impl<W: Word> Abilities for Connect4<W> {
    fn grid(&self) -> Option<Grid> {
        let row = |row| Vec::from_iter((0..self.board.width).map(|column| self.owner(column, row)));
        Some(Grid((0..self.board.height).rev().map(row).collect()))
    }

    fn books(&self) -> Option<&dyn Books> {
        Some(self)
    }
}

impl<W: Word> Players for Connect4<W> {
    fn classic(&self, bytes: usize) -> Result<Box<dyn Player<Self>>> {
        let player = PlainAlphaBeta::new(6, Self::classic_value);
        Ok(Box::new(player.with_table(bytes)?))
    }

    fn learner(&mut self) -> Option<&mut dyn Learner> {
        Some(self)
    }

    fn solver(&self, bytes: usize) -> Result<Option<Box<dyn Solver<Self>>>> {
        Ok(Some(Box::new(solver::ExactSolver::new(self, bytes)?)))
    }
}
