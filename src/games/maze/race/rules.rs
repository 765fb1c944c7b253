//! Steps, blocks, passing and repetition.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::super::compass::Direction;
use super::super::grid::{Cell, Maze};
use super::field::{CLOSED, Detour, Distance, FAR, Flood};
use crate::game::{Move, Outcome, Repetition, Rules, Side, mix};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Step(Direction),
    Pass,
    Block(Cell),
}

impl Action {
    #[inline]
    pub fn of(mv: Move) -> Self {
        match usize::from(mv.0) {
            way @ 0..4 => Self::Step(Direction::numbered(way)),
            4 => Self::Pass,
            number => Self::Block(number - 5),
        }
    }

    #[inline]
    pub fn encoded(self) -> Move {
        Move(match self {
            Self::Step(way) => way as u16,
            Self::Pass => 4,
            Self::Block(cell) => cell as u16 + 5,
        })
    }
}

/// The state that `undo` cannot recompute, and so restores from a copy.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    blocks_key: u64,
    pub repetition: Repetition,
}

/// Cached detours, with the key of the blocks and the robot's cell that they were computed for.
type DetourCache = (Option<(u64, Cell)>, Vec<Detour>);

#[derive(Clone)]
pub struct Race {
    pub maze: Arc<Maze>,
    /// The blocks that each side starts with.
    pub allowance: u8,
    pub robots: [Cell; 2],
    pub stock: [u8; 2],
    pub side: Side,
    pub memory: Memory,
    /// A stack of distance fields, with one more for each block dropped. The last is the current one.
    fields: Vec<Distance>,
    /// The keys of the earlier positions.
    history: Vec<u64>,
    flood: Flood,
    detour_caches: [DetourCache; 2],
}

impl Race {
    pub fn new(maze: Maze, robots: [Cell; 2], blocks: u8) -> Result<Self> {
        let race = Self {
            maze: Arc::new(maze),
            allowance: blocks,
            robots,
            stock: [blocks; 2],
            side: Side::First,
            memory: Memory::default(),
            fields: Vec::new(),
            history: Vec::new(),
            flood: Flood::default(),
            detour_caches: Default::default(),
        };
        race.with_blocks(&[])
    }

    /// The position with exactly these blocks on the ground and no past, if it is a possible one.
    pub fn with_blocks(mut self, blocks: &[Cell]) -> Result<Self> {
        let ground = |cell| if self.maze.is_open(cell) { FAR } else { CLOSED };
        self.fields = (0..self.maze.cells()).map(ground).collect();
        (self.memory, self.history) = (Memory::default(), Vec::new());
        for &cell in blocks {
            let is_free = self.is_free(cell) && !self.maze.goals.contains(&cell);
            ensure!(is_free, "{} is not free for a block", self.maze.point(cell));
            self.fields[cell] = CLOSED;
            self.memory.blocks_key ^= block_key(cell);
        }
        self.flood.refill(&self.maze, &mut self.fields);
        ensure!(self.robots[0] != self.robots[1], "the robots share a cell");
        for (robot, name) in self.robots.into_iter().zip(["A", "C"]) {
            ensure!(self.field()[robot] < FAR, "{name} has no route to the goal");
        }
        ensure!(
            self.distance(self.side) > 0,
            "the robot to move is on the goal already"
        );
        Ok(self)
    }

    #[inline]
    pub fn field(&self) -> &[Distance] {
        &self.fields[self.fields.len() - self.maze.cells()..]
    }

    #[inline]
    pub fn mover(&self) -> Cell {
        self.robots[self.side.index()]
    }

    #[inline]
    pub fn distance(&self, side: Side) -> Distance {
        self.field()[self.robots[side.index()]]
    }

    #[inline]
    pub fn is_free(&self, cell: Cell) -> bool {
        self.field()[cell] != CLOSED && !self.robots.contains(&cell)
    }

    /// Whether the other side has had a turn, and has never dropped a block.
    pub fn rival_has_only_run(&self) -> bool {
        !self.history.is_empty() && self.stock[self.side.other().index()] == self.allowance
    }

    /// The keys of the positions whose next occurrence draws.
    pub fn seen_twice(&self) -> Vec<u64> {
        self.memory.repetition.drawn(&self.history, self.key())
    }

    pub fn blocks(&self) -> impl Iterator<Item = Cell> {
        (0..self.maze.cells())
            .filter(|&cell| self.field()[cell] == CLOSED && self.maze.is_open(cell))
    }

    /// The mover's steps, each with the cell that it leads to.
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = (Direction, Cell)> {
        let neighbours = self.maze.neighbours(self.mover());
        neighbours.filter(|&(_, next)| self.is_free(next))
    }

    /// The cells that would take a block, if routes did not matter.
    #[inline]
    pub fn sites(&self) -> impl Iterator<Item = Cell> {
        let cells = self.field().iter().enumerate();
        cells
            .filter(|&(cell, &distance)| distance > 0 && !self.robots.contains(&cell))
            .map(|(cell, _)| cell)
    }

    /// Brings `detours` up to date.
    pub fn update_detours(&mut self) {
        let field = &self.fields[self.fields.len() - self.maze.cells()..];
        for ((subject, detours), robot) in self.detour_caches.iter_mut().zip(self.robots) {
            let wanted = (self.memory.blocks_key, robot);
            if subject.replace(wanted) != Some(wanted) {
                detours.clear();
                self.flood
                    .detours(&self.maze, field, robot, |detour| detours.push(detour));
            }
        }
    }

    pub fn detours(&self, side: Side) -> &[Detour] {
        &self.detour_caches[side.index()].1
    }

    fn drop_block(&mut self, cell: Cell) {
        let top = self.fields.len();
        self.fields.extend_from_within(top - self.maze.cells()..);
        let field = &mut self.fields[top..];
        field[cell] = CLOSED;
        self.flood.refill(&self.maze, field);
        self.stock[self.side.index()] -= 1;
        self.memory = Memory {
            blocks_key: self.memory.blocks_key ^ block_key(cell),
            repetition: Repetition::default(),
        };
    }
}

fn block_key(cell: Cell) -> u64 {
    mix(!(cell as u64))
}

impl Rules for Race {
    type Undo = Memory;

    fn side_to_move(&self) -> Side {
        self.side
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        let mut must_pass = true;
        let mut offer = |action: Action| {
            must_pass = false;
            visit(action.encoded());
        };
        self.steps().for_each(|(way, _)| offer(Action::Step(way)));
        if self.stock[self.side.index()] > 0 {
            let mut flood = Flood::default();
            let mut is_vital = vec![false; self.maze.cells()];
            for robot in self.robots {
                flood.detours(&self.maze, self.field(), robot, |detour| {
                    is_vital[detour.cell] |= detour.extra.is_none();
                });
            }
            let sites = self.sites().filter(|&cell| !is_vital[cell]);
            sites.for_each(|cell| offer(Action::Block(cell)));
        }
        if must_pass {
            visit(Action::Pass.encoded());
        }
    }

    fn make(&mut self, mv: Move) -> Memory {
        let before = self.memory;
        self.history.push(self.key());
        match Action::of(mv) {
            Action::Step(way) => self.robots[self.side.index()] = self.maze.step(self.mover(), way),
            Action::Block(cell) => self.drop_block(cell),
            Action::Pass => {}
        }
        self.side = self.side.other();
        if !matches!(Action::of(mv), Action::Block(_)) {
            let key = self.key();
            self.memory.repetition.advance(&self.history, &key, || key);
        }
        before
    }

    fn undo(&mut self, mv: Move, before: Memory) {
        self.side = self.side.other();
        match Action::of(mv) {
            Action::Step(way) => {
                self.robots[self.side.index()] = self.maze.step(self.mover(), way.opposite());
            }
            Action::Block(_) => {
                self.fields.truncate(self.fields.len() - self.maze.cells());
                self.stock[self.side.index()] += 1;
            }
            Action::Pass => {}
        }
        self.history.pop();
        self.memory = before;
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        if self.distance(self.side.other()) == 0 {
            return Some(Outcome::Win(self.side.other()));
        }
        self.memory.repetition.is_draw().then_some(Outcome::Draw)
    }

    #[inline]
    fn key(&self) -> u64 {
        let [first, second] =
            [0, 1].map(|side| (self.robots[side] as u64) << 8 | u64::from(self.stock[side]));
        self.memory.blocks_key ^ mix(first << 32 | second << 1 | self.side.index() as u64)
    }

    #[inline]
    fn repetition(&self) -> Repetition {
        self.memory.repetition
    }
}
