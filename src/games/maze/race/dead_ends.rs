//! The cells that a robot would have to leave by the way that it came.

use super::super::grid::Cell;
use super::field::CLOSED;
use super::rules::Race;

/// A depth-first search for cut vertices (Hopcroft and Tarjan, 1973). A part of the maze that hangs on
/// one cell and holds no goal is a dead end.
struct Search<'a> {
    race: &'a Race,
    /// Each cell's place in the order of discovery.
    places: Vec<Option<usize>>,
    discovered: usize,
    /// The cells that have not been found to be in a dead end.
    useful: Vec<Cell>,
}

impl Search<'_> {
    /// Returns the low-link of `cell` (the earliest place its subtree touches), and whether it has a goal.
    fn visit(&mut self, cell: Cell) -> (usize, bool) {
        let race = self.race;
        let place = self.discovered;
        self.discovered += 1;
        self.places[cell] = Some(place);
        self.useful.push(cell);
        let mut earliest = place;
        let mut has_goal = race.field()[cell] == 0;
        for (_, next) in race.maze.neighbours(cell) {
            if let Some(known) = self.places[next] {
                earliest = earliest.min(known);
            } else if race.field()[next] != CLOSED {
                let before = self.useful.len();
                let (touched, leads_to_goal) = self.visit(next);
                if touched >= place && !leads_to_goal {
                    self.useful.truncate(before);
                }
                earliest = earliest.min(touched);
                has_goal |= leads_to_goal;
            }
        }
        (earliest, has_goal)
    }
}

/// For each cell, whether it lies on no way from `robot` to a goal that enters each cell only once.
pub fn dead_ends(race: &Race, robot: Cell) -> Vec<bool> {
    let cells = race.maze.cells();
    let mut search = Search {
        race,
        places: vec![None; cells],
        discovered: 0,
        useful: Vec::new(),
    };
    search.visit(robot);
    let mut is_dead = vec![true; cells];
    for cell in search.useful {
        is_dead[cell] = false;
    }
    is_dead
}
