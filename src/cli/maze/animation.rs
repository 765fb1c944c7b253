//! Robots moving in the terminal, a panel each.

use std::ops::Range;
use std::time::{Duration, Instant};

use console::{Term, style};

use crate::games::maze::{Canvas, Maze, Robot, Run};
use crate::io::output::say;

/// Quicker steps than this share a frame.
const FRAME: Duration = Duration::from_millis(20);
const GAP: &str = "  ";
const HEADING_LINES: usize = 2;
const HEADING_WIDTH: usize = 15;

struct Panel<'a, 'm> {
    robot: Robot,
    run: &'a mut Run<'m>,
    canvas: Canvas<'m>,
}

/// As much of `0..size` as fits in `room`, around `centre`.
fn window(centre: usize, size: usize, room: usize) -> Range<usize> {
    let shown = size.min(room);
    let first = centre.saturating_sub(shown / 2).min(size - shown);
    first..first + shown
}

impl Panel<'_, '_> {
    /// Takes a step, and leaves the last digit of the robot's mark, or a dot.
    fn advance(&mut self) {
        if self.run.ending().is_some() {
            return;
        }
        if let Some(step) = self.run.next() {
            let letter = step.mark.map_or(b'.', |mark| b'0' + (mark % 10) as u8);
            self.canvas.put(step.to, letter);
        } else if let Some(route) = self.run.route() {
            self.canvas.trace(&route, b'o');
        }
    }

    /// Lines of exactly `width` columns. A maze that is too large scrolls with the robot.
    fn lines(&mut self, maze: &Maze, width: usize, height: usize) -> Vec<String> {
        self.canvas.put_ends();
        let picture = maze.picture();
        let robot = maze.square(self.run.place());
        let rows = window(robot.row, picture.height, height);
        let columns = window(robot.column, picture.width, width);
        let headings = [
            self.robot.name().to_owned(),
            format!("{} steps", self.run.steps_taken()),
        ];
        let mut lines = Vec::from(headings.map(|text| format!("{text:width$.width$}")));
        let padding = " ".repeat(width - columns.len());
        for (row, text) in self
            .canvas
            .rows()
            .enumerate()
            .take(rows.end)
            .skip(rows.start)
        {
            lines.push(if row == robot.row {
                let (left, right) = (
                    &text[columns.start..robot.column],
                    &text[robot.column + 1..columns.end],
                );
                format!("{left}{}{right}{padding}", style('@').reverse())
            } else {
                format!("{}{padding}", &text[columns.clone()])
            });
        }
        lines
    }
}

/// Draws over the `drawn` lines of the frame before, and gives the number of its own.
fn draw(maze: &Maze, panels: &mut [Panel<'_, '_>], drawn: usize) -> usize {
    let (screen_rows, screen_columns) = Term::stdout().size();
    let room = (usize::from(screen_columns) / panels.len()).saturating_sub(GAP.len());
    let width = maze.picture().width.max(HEADING_WIDTH).min(room).max(1);
    let height = usize::from(screen_rows)
        .saturating_sub(HEADING_LINES + 1)
        .max(1);
    let columns = Vec::from_iter(
        panels
            .iter_mut()
            .map(|panel| panel.lines(maze, width, height)),
    );
    let across =
        |line: usize| Vec::from_iter(columns.iter().map(|lines| lines[line].as_str())).join(GAP);
    let frame = Vec::from_iter((0..columns[0].len()).map(across));
    let cursor_up = if drawn > 0 {
        format!("\x1b[{drawn}F")
    } else {
        String::new()
    };
    say(&format!("{cursor_up}{}", frame.join("\n")));
    frame.len()
}

pub fn play<'m>(maze: &'m Maze, runs: &mut [(Robot, Run<'m>)], delay: Duration) {
    let mut panels = Vec::from_iter(runs.iter_mut().map(|(robot, run)| Panel {
        robot: *robot,
        run,
        canvas: Canvas::with_ends(maze),
    }));
    let mut drawn = draw(maze, &mut panels, 0);
    let mut last_frame = Instant::now();
    while panels.iter().any(|panel| panel.run.ending().is_none()) {
        std::thread::sleep(delay);
        panels.iter_mut().for_each(Panel::advance);
        if last_frame.elapsed() >= FRAME {
            last_frame = Instant::now();
            drawn = draw(maze, &mut panels, drawn);
        }
    }
    draw(maze, &mut panels, drawn);
}
