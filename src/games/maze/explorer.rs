//! The game `maze`: a lone explorer, who is always to move.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::compass::{Direction, length_of};
use super::draw::Canvas;
use super::grid::{Cell, Maze};
use super::scene;
use crate::engine::{Abilities, MazeGenerator};
use crate::game::{Ink, Move, Notation, Outcome, Rules, Side, View, mix};
use crate::scene::{Scene, Scenery, Viewpoint};

/// The solved score where no goal can be reached.
pub const NO_ROUTE: f64 = -1.0;

#[derive(Clone)]
pub struct Explorer {
    pub maze: Arc<Maze>,
    pub here: Cell,
    /// The cell that each step left.
    pub trail: Vec<Cell>,
}

pub fn direction(mv: Move) -> Direction {
    Direction::numbered(mv.0.into())
}

impl Explorer {
    pub fn at(maze: Arc<Maze>, here: Cell) -> Self {
        let trail = Vec::new();
        Self { maze, here, trail }
    }

    /// Minus the length of the way to the nearest goal if there were no walls.
    pub fn estimate(&self, cell: Cell) -> i32 {
        let point = self.maze.point(cell);
        let diagonals = self.maze.has_diagonals();
        let length = |&goal: &Cell| length_of(point.steps_to(self.maze.point(goal), diagonals));
        -self
            .maze
            .goals
            .iter()
            .map(length)
            .fold(19_999.0, f64::min)
            .round() as i32
    }
}

impl Rules for Explorer {
    type Undo = Cell;

    /// A route may have millions of steps.
    const MAX_PLIES: usize = usize::MAX;

    fn side_to_move(&self) -> Side {
        Side::First
    }

    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        (self.maze.exits(self.here).iter()).for_each(|way| visit(Move(way as u16)));
    }

    fn make(&mut self, mv: Move) -> Cell {
        self.trail.push(self.here);
        let next = self.maze.step(self.here, direction(mv));
        std::mem::replace(&mut self.here, next)
    }

    fn undo(&mut self, _mv: Move, left: Cell) {
        self.trail.pop();
        self.here = left;
    }

    /// An explorer who cannot move at all has drawn.
    fn outcome(&self) -> Option<Outcome> {
        if self.maze.goals.contains(&self.here) {
            return Some(Outcome::Win(Side::First));
        }
        let is_stuck = self.maze.exits(self.here).iter().next().is_none();
        is_stuck.then_some(Outcome::Draw)
    }

    fn key(&self) -> u64 {
        mix(self.here as u64)
    }

    fn margin(&self) -> Option<f64> {
        let has_arrived = self.maze.goals.contains(&self.here);
        Some(if has_arrived { 0.0 } else { NO_ROUTE })
    }
}

impl Notation for Explorer {
    fn move_name(&self, mv: Move) -> String {
        direction(mv).name().to_owned()
    }

    fn parse_move(&self, text: &str) -> Result<Move> {
        let way = Direction::named(text).context("it is not a direction")?;
        ensure!(
            !way.is_diagonal() || self.maze.has_diagonals(),
            "it needs diagonals=true"
        );
        let mv = Move(way as u16);
        ensure!(
            self.legal_moves().contains(&mv),
            "a wall or the edge is in the way"
        );
        Ok(mv)
    }

    fn fen(&self) -> String {
        self.maze.point(self.here).to_string()
    }

    fn with_fen(&self, fen: &str) -> Result<Self> {
        let here = self.maze.open_cell(fen.parse()?)?;
        Ok(Self::at(self.maze.clone(), here))
    }

    fn looks_like_fen(&self, text: &str) -> bool {
        text.starts_with(['r', 'R'])
    }
}

impl View for Explorer {
    fn diagram(&self) -> String {
        let mut canvas = Canvas::with_ends(&self.maze);
        canvas.put(self.maze.point(self.here), b'@');
        let status = format!("the explorer (@) is at {}", self.fen());
        let rows = canvas.rows().map(str::trim_end);
        Vec::from_iter(rows.chain([status.as_str()])).join("\n")
    }

    fn ink(&self, line: usize, letter: char) -> Ink {
        Canvas::ink(&self.maze, line, letter)
    }

    fn side_names(&self) -> [&'static str; 2] {
        ["Explorer", ""]
    }
}

impl Scenery for Explorer {
    fn scene(&self, _played: &[Move], viewpoint: &Viewpoint) -> Result<Scene> {
        let walk = [&self.trail[..], &[self.here]].concat();
        scene::explorer::scene(&self.maze, &walk, self.outcome(), viewpoint)
    }
}

impl Abilities for Explorer {
    fn maze_generator(&self) -> Option<MazeGenerator> {
        Some(|side, seed| scene::generate(side, seed, false))
    }
}
