//! The inputs of KataGo's networks, version 7, which `fillRowV7` in its `nninputs.cpp` defines. Those
//! for what our rules lack stay zero: the encore, the button, and a tax on groups.

use super::{Symmetry, areas, ladders};
use crate::games::go::board::Stone;
use crate::games::go::graph::{NOWHERE, Point};
use crate::games::go::rules::{Ban, Go};
use crate::learn::katago::{GLOBALS, Inputs, Network};

// The first plane of each feature.
const ON_BOARD: usize = 0;
/// The mover's, and the opponent's.
const STONES: usize = 1;
/// A chain with one, two or three.
const LIBERTIES: usize = 3;
const KO: usize = 6;
/// The last moves, the latest first.
const RECENT: usize = 9;
/// The chains that a ladder catches: now, one move ago, and two moves ago.
const CAUGHT: usize = 14;
/// The mover's ataris that start a working ladder.
const LADDER_MOVES: usize = 17;
/// The mover's, and the opponent's.
const AREAS: usize = 18;

// The inputs for the whole board. The first ones tell which of the last moves were passes.
const KOMI: usize = 5;
const SUPERKO: usize = 6;
const IS_POSITIONAL: usize = 7;
const SUICIDE: usize = 8;
const TERRITORY: usize = 9;
const NO_POINTS_IN_SEKI: usize = 10;
const PASS_ENDS_GAME: usize = 14;
const KOMI_PARITY: usize = 18;

const REMEMBERED_MOVES: usize = 5;
/// The komi is clipped to the board's points and so many more.
const KOMI_MARGIN: f32 = 20.0;

impl Go {
    pub fn katago_inputs(&self, network: &Network, symmetry: Symmetry) -> Inputs {
        let graph = self.graph();
        let board = &self.board;
        let mut points = vec![0; graph.size()];
        let mut set =
            |point: Point, plane: usize| points[symmetry.place(graph, point)] |= 1 << plane;
        for point in graph.points() {
            set(point, ON_BOARD);
            let stone = board.stone(point);
            if stone != Stone::Empty {
                set(point, STONES + usize::from(stone != self.colour()));
                if let liberties @ 1..=3 = board.liberty_count(point) {
                    set(point, LIBERTIES + liberties as usize - 1);
                }
            } else if matches!(self.ban(point), Some(Ban::Repetition(_)))
                && !self.is_lone_suicide(point)
            {
                set(point, KO);
            }
        }
        if !self.counts_territory() {
            let owners = areas::of(board, self.rules.suicide || network.assumes_suicide);
            for point in graph.points().filter(|&at| owners[usize::from(at)] != 0) {
                set(
                    point,
                    AREAS + usize::from(owners[usize::from(point)] != self.sign()),
                );
            }
        }

        let mut globals = self.rule_inputs();
        let remembered = if self.passes >= 2 {
            1
        } else {
            REMEMBERED_MOVES
        };
        let recent = Vec::from_iter(self.alternating_moves().take(remembered));
        for (age, played) in recent.iter().enumerate() {
            match played.point {
                NOWHERE => globals[age] = 1.0,
                point => set(point, RECENT + age),
            }
        }
        let mut past = board.clone();
        for age in 0..3 {
            for ladder in ladders::caught(&mut past) {
                past.chain(ladder.prey)
                    .for_each(|stone| set(stone, CAUGHT + age));
                if age == 0 && past.stone(ladder.prey) != self.colour() {
                    ladder
                        .ataris
                        .iter()
                        .for_each(|&point| set(point, LADDER_MOVES));
                }
            }
            if let Some(&played) = recent.get(age) {
                past.undo(played);
            }
        }
        Inputs {
            width: graph.grid.map_or(1, |(width, _)| width),
            points,
            globals,
        }
    }

    fn rule_inputs(&self) -> [f32; GLOBALS] {
        let size = self.graph().size();
        let limit = size as f32 + KOMI_MARGIN;
        let komi = (self.area_komi() as f32 * -self.sign() as f32).clamp(-limit, limit);
        let mut globals = [0.0; GLOBALS];
        globals[KOMI] = komi / 20.0;
        globals[SUPERKO] = 1.0;
        globals[IS_POSITIONAL] = if self.rules.situational { -0.5 } else { 0.5 };
        globals[SUICIDE] = self.rules.suicide.into();
        globals[PASS_ENDS_GAME] = (self.passes > 0).into();
        if self.counts_territory() {
            globals[TERRITORY] = 1.0;
            globals[NO_POINTS_IN_SEKI] = 1.0;
        } else {
            // A triangular wave that rises through zero at each komi with which a draw is likely.
            let phase = (komi - (size % 2) as f32 + 0.5).rem_euclid(2.0);
            globals[KOMI_PARITY] = 0.5 - (phase - 1.0).abs();
        }
        globals
    }
}
