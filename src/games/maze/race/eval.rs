//! The evaluation, in hundredths of a step, and the order of the moves.

use super::super::grid::Cell;
use super::field::{Detour, Distance};
use super::rules::{Action, Race};
use crate::game::{Heuristics, Known, LateMove, Move, Side, Term, Visit};

const STEP: i32 = 100;
const BLOCK_IN_HAND: i32 = 100;
/// Nearly a whole step: if a threat counted for less, the search would keep postponing the block.
const AMBUSH_STEP: i32 = 90;
/// A cap on counted steps, which keeps the evaluation below the scores of won games.
const MOST_STEPS: i32 = 80;

/// Move-ordering classes. A block's hint varies with its effect on the routes, within its class.
const FORWARD: i32 = 16_000;
const PROMISING: i32 = 10_000;
pub const BACKWARD: i32 = 5_000;
const IDLE: i32 = 0;

/// A known result further off than this would not fit the search's scale of wins.
const LONGEST_KNOWN: u32 = 1500;

fn hint(class: i32, gain: Distance) -> i32 {
    class + i32::from(gain).clamp(-40, 40) * 50
}

impl Race {
    fn lead(&self) -> i32 {
        let lead = i32::from(self.distance(self.side.other()) - self.distance(self.side));
        lead.clamp(-MOST_STEPS, MOST_STEPS) * STEP + STEP / 2
    }

    fn stock_balance(&self) -> i32 {
        let value = |side: Side| i32::from(self.stock[side.index()]).min(10) * BLOCK_IN_HAND;
        value(self.side) - value(self.side.other())
    }

    /// The detours of the other robot, each with what that block would cost `side` itself.
    fn targets(&self, side: Side) -> impl DoubleEndedIterator<Item = (Detour, Option<Distance>)> {
        let theirs = self.detours(side.other()).iter().enumerate();
        // Two routes that meet stay together, so a shared cell has the same place in both.
        theirs.map(
            move |(place, &detour)| match self.detours(side).get(place) {
                Some(own) if own.cell == detour.cell => (detour, own.extra),
                _ => (detour, Some(0)),
            },
        )
    }

    /// The most steps that `side` can gain with one block at the best moment, less the turn it takes.
    fn best_ambush(&self, side: Side) -> i32 {
        if self.stock[side.index()] == 0 {
            return 0;
        }
        // On a shared route the robot in front blocks behind itself, at no cost.
        let is_in_front = self.distance(side) + 1 < self.distance(side.other());
        let gains = self.targets(side).filter_map(|(detour, own_cost)| {
            let own_cost = if is_in_front { 0 } else { own_cost? };
            detour.extra.map(|_| detour.ambush - own_cost - 1)
        });
        i32::from(gains.fold(0, Distance::max)).min(MOST_STEPS)
    }

    fn ambushes(&mut self) -> [i32; 2] {
        if self.stock != [0, 0] {
            self.update_detours();
        }
        [self.side, self.side.other()].map(|side| self.best_ambush(side))
    }

    fn hinted_steps(&self, visit: &mut impl FnMut(Move, i32)) -> bool {
        let mut any = false;
        for (way, next) in self.steps() {
            let is_forward = self.field()[next] < self.distance(self.side);
            visit(
                Action::Step(way).encoded(),
                if is_forward { FORWARD } else { BACKWARD },
            );
            any = true;
        }
        any
    }

    /// The cells of the other robot's route, with a hint where a block is legal.
    fn attacks(&self) -> impl Iterator<Item = (Cell, Option<i32>)> {
        let mut previous = None;
        self.targets(self.side)
            .rev()
            .map(move |(detour, own_cost)| {
                let gain = detour.extra.zip(own_cost).map(|(theirs, own)| theirs - own);
                let gain = gain.filter(|_| detour.cell != self.mover());
                // Along a corridor every block gains the same, and the first stands for them all.
                let is_new = std::mem::replace(&mut previous, gain) != gain;
                let class = if is_new && gain >= Some(0) {
                    PROMISING
                } else {
                    IDLE
                };
                (detour.cell, gain.map(|gain| hint(class, gain)))
            })
    }
}

impl Heuristics for Race {
    const SCORE_SCALE: f64 = 200.0;
    const SELECTIVE: bool = true;
    const ASPIRATION: i32 = 250;

    fn evaluate(&mut self) -> i32 {
        let [own, theirs] = self.ambushes();
        self.lead() + self.stock_balance() + (own - theirs) * AMBUSH_STEP
    }

    fn terms(&mut self) -> Vec<Term> {
        let sides = [self.side, self.side.other()];
        let term = |name, value, [own, theirs]: [i32; 2], unit: &str| Term {
            name,
            value,
            detail: format!("{own} against {theirs} {unit}"),
        };
        let ambushes = self.ambushes();
        let distances = sides.map(|side| self.distance(side).into());
        let stocks = sides.map(|side| self.stock[side.index()].into());
        vec![
            term("lead", self.lead(), distances, "steps to go, and the move"),
            term("blocks", self.stock_balance(), stocks, "in hand"),
            term(
                "ambush",
                (ambushes[0] - ambushes[1]) * AMBUSH_STEP,
                ambushes,
                "steps gained by the best block to come",
            ),
        ]
    }

    fn hinted_moves(&mut self, _depth: i32, mut visit: impl FnMut(Move, i32)) {
        let mut can_move = self.hinted_steps(&mut visit);
        if self.stock[self.side.index()] > 0 {
            self.update_detours();
            let mut hints = vec![Some(IDLE); self.maze.cells()];
            for own in self.detours(self.side) {
                hints[own.cell] = own.extra.map(|cost| hint(IDLE, -cost));
            }
            self.attacks().for_each(|(cell, hint)| hints[cell] = hint);
            for (cell, hint) in self.sites().filter_map(|cell| Some((cell, hints[cell]?))) {
                visit(Action::Block(cell).encoded(), hint);
                can_move = true;
            }
        }
        if !can_move {
            visit(Action::Pass.encoded(), FORWARD);
        }
    }

    /// A robot that is ahead cannot be stopped without blocks: the other never gets in front of it.
    fn known_result(&mut self) -> Option<Known> {
        let (own, other) = (self.side, self.side.other());
        let [to_go, theirs] = [own, other].map(|side| self.distance(side) as u32);
        if to_go == 1 {
            return Some(Known::Win(1));
        }
        if self.memory.repetition.any_seen_twice() || 2 * to_go.min(theirs) > LONGEST_KNOWN {
            return None;
        }
        if to_go <= theirs {
            (self.stock[other.index()] == 0).then_some(Known::Win(2 * to_go - 1))
        } else {
            (self.stock[own.index()] == 0).then_some(Known::Loss(2 * theirs))
        }
    }

    fn late_move(&self, _mv: Move, visit: Visit) -> LateMove {
        LateMove::Reduce(match visit.hint {
            ..BACKWARD => return LateMove::Prune,
            BACKWARD => 2,
            _ => i32::from(visit.rank > 2),
        })
    }

    fn moves_left(&self) -> u32 {
        self.distance(self.side) as u32 + 4 * u32::from(self.stock[0] + self.stock[1])
    }
}
