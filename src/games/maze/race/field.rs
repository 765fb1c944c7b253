//! Distances to the goal, and what one more block would do to them.

use super::super::grid::{Cell, Maze};

/// A field holds each cell's distance, `FAR` where there is no route, and `CLOSED` for a wall or block.
pub type Distance = i16;
pub const FAR: Distance = 16_000;
pub const CLOSED: Distance = -1;

/// What a block on one cell of a robot's route would cost that robot.
#[derive(Clone, Copy, Debug)]
pub struct Detour {
    pub cell: Cell,
    /// The extra steps; `None` if no route would be left.
    pub extra: Option<Distance>,
    /// The extra steps if the block falls only when the robot is right before the cell.
    pub ambush: Distance,
}

/// Breadth-first search, with the buffers that it reuses.
#[derive(Clone, Default)]
pub struct Flood {
    queue: Vec<u16>,
    route: Vec<Cell>,
    bypass: Vec<Distance>,
    shortest: Vec<Distance>,
}

/// The neighbour that a robot with a route steps to next.
pub fn downhill(maze: &Maze, field: &[Distance], cell: Cell) -> Option<Cell> {
    let mut neighbours = maze.neighbours(cell).map(|(_, next)| next);
    neighbours.find(|&next| (0..field[cell]).contains(&field[next]))
}

impl Flood {
    /// Sets `sources` to `distance`, and lowers the other cells' distances by breadth-first search. Each
    /// marker (a value below `CLOSED`) that it meets goes to `touch`, with the distance its cell would get.
    #[inline]
    pub fn spread(
        &mut self,
        maze: &Maze,
        field: &mut [Distance],
        sources: &[Cell],
        distance: Distance,
        mut touch: impl FnMut(Distance, Distance),
    ) {
        self.queue.clear();
        for &source in sources {
            field[source] = distance;
            self.queue.push(source as u16);
        }
        let mut done = 0;
        while let Some(&cell) = self.queue.get(done) {
            done += 1;
            let further = field[usize::from(cell)] + 1;
            for (_, next) in maze.neighbours(cell.into()) {
                if field[next] > further {
                    field[next] = further;
                    self.queue.push(next as u16);
                } else if field[next] < CLOSED {
                    touch(field[next], further);
                }
            }
        }
    }

    /// Works a field out again after cells were closed.
    pub fn refill(&mut self, maze: &Maze, field: &mut [Distance]) {
        forget_distances(field);
        self.spread(maze, field, &maze.goals, 0, |_, _| {});
    }

    /// Visits the detour for each cell between `robot` and the goal on one shortest route, goal end
    /// first. A block anywhere else costs the robot nothing.
    ///
    /// This replacement-paths problem takes little more than one search: the route is closed, then
    /// reopened cell by cell from the goal. A path that reaches the closed part before a cell opens
    /// bypasses that cell.
    pub fn detours(
        &mut self,
        maze: &Maze,
        field: &[Distance],
        robot: Cell,
        mut visit: impl FnMut(Detour),
    ) {
        use std::mem::take;
        let mut route = take(&mut self.route);
        let mut bypass = take(&mut self.bypass);
        let mut shortest = take(&mut self.shortest);
        route.clear();
        route.extend(std::iter::successors(Some(robot), |&cell| {
            downhill(maze, field, cell)
        }));
        let length = route.len() - 1;
        field.clone_into(&mut bypass);
        forget_distances(&mut bypass);
        for (place, &cell) in (0..).zip(&route) {
            bypass[cell] = CLOSED - 1 - place;
        }
        // For each place on the route, the shortest whole way that leaves the route there.
        shortest.clear();
        shortest.resize(length + 1, FAR);
        for place in (1..length).rev() {
            let opened = if place + 1 == length {
                &maze.goals[..]
            } else {
                &route[place + 1..=place + 1]
            };
            let distance = (length - place - 1) as Distance;
            self.spread(maze, &mut bypass, opened, distance, |code, rest| {
                let left_at = CLOSED - 1 - code;
                let best = &mut shortest[left_at as usize];
                *best = (*best).min(left_at + rest);
            });
            let mut round = FAR;
            let mut turning_back = FAR;
            for (left_at, &whole) in (0..).zip(&shortest[..place]) {
                round = round.min(whole);
                turning_back = turning_back.min(whole + 2 * (place as Distance - 1 - left_at));
            }
            visit(Detour {
                cell: route[place],
                extra: (round < FAR).then_some(round - length as Distance),
                ambush: turning_back - length as Distance,
            });
        }
        (self.route, self.bypass, self.shortest) = (route, bypass, shortest);
    }
}

fn forget_distances(field: &mut [Distance]) {
    for distance in field {
        *distance = if *distance == CLOSED { CLOSED } else { FAR };
    }
}
