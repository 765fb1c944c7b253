//! Proves a chain's fate with the local search, which answers only yes or no. Three such questions
//! separate the four fates.

use super::arenas::Arena;
use crate::engine::Fate;
use crate::game::{Side, Stop};
use crate::games::go::graph::Point;
use crate::games::go::life::search::{Answer, Demand, Goal, Search};
use crate::games::go::life::set::BoardSet;
use crate::games::go::life::zone::{Position, Zone};
use crate::games::go::rules::Go;

/// The ko threats of the side that a result must hold against.
const KO_THREATS: u8 = 3;
/// About the memory that a step of the search takes.
const STEP_BYTES: usize = 128;
/// Every arena gets this many steps for a search at first, and then `GROWTH` times as many each round.
const FIRST_STEPS: u32 = 10_000;
const GROWTH: u32 = 8;

/// "Can the attacker hold the chain to `worse`, or does it reach `better`?"
#[derive(Clone, Copy)]
struct Question {
    worse: Fate,
    better: Fate,
    demand: Demand,
    attacker_has_threats: bool,
}

const QUESTIONS: [Question; 3] = [
    Question {
        worse: Fate::Kill,
        better: Fate::Ko,
        demand: Demand::Ownership,
        attacker_has_threats: false,
    },
    Question {
        worse: Fate::Ko,
        better: Fate::Seki,
        demand: Demand::Ownership,
        attacker_has_threats: true,
    },
    Question {
        worse: Fate::Seki,
        better: Fate::Live,
        demand: Demand::NoEyes,
        attacker_has_threats: true,
    },
];

pub struct Proof {
    pub fate: Fate,
    pub best: Point,
    /// Whether the side to move gets more than the worst.
    pub is_success: bool,
    /// Whether every part of the proof was in an enclosed arena.
    pub is_enclosed: bool,
    /// The stones that were taken to be alive.
    pub wall: BoardSet,
}

pub struct Prover<'a> {
    game: &'a Go,
    target: Point,
    attacker: Side,
    /// The moves to prefer, best first.
    ranking: &'a [Point],
    /// The most steps of one search, and of all.
    most_at_once: u32,
    most_steps: u64,
    pub steps: u64,
    stop: Stop<'a>,
}

impl<'a> Prover<'a> {
    pub fn new(
        game: &'a Go,
        target: Point,
        ranking: &'a [Point],
        bytes: usize,
        most_steps: u64,
        stop: Stop<'a>,
    ) -> Self {
        Self {
            game,
            target,
            attacker: game.owner(target).map_or(game.side, Side::other),
            ranking,
            most_at_once: u32::try_from(bytes / STEP_BYTES).unwrap_or(u32::MAX),
            most_steps,
            steps: 0,
            stop,
        }
    }

    /// Asks the questions from the best result for the side to move down, until one is won.
    pub fn prove(&mut self, arenas: &[Arena]) -> Option<Proof> {
        let attacks = self.game.side == self.attacker;
        let mut questions = QUESTIONS;
        if !attacks {
            questions.reverse();
        }
        let mut proof = Proof {
            fate: if attacks { Fate::Live } else { Fate::Kill },
            best: self.ranking[0],
            is_success: false,
            is_enclosed: true,
            wall: BoardSet::EMPTY,
        };
        for question in questions {
            let (arena, winning_move) = self.settle(question, arenas)?;
            proof.wall |= arena.wall;
            proof.is_enclosed &= arena.is_enclosed;
            if let Some(best) = winning_move {
                let fate = if attacks {
                    question.worse
                } else {
                    question.better
                };
                return Some(Proof {
                    fate,
                    best,
                    is_success: true,
                    ..proof
                });
            }
        }
        Some(proof)
    }

    /// The arena that settles a question, and the move with which the side to move wins, if it does.
    fn settle<'b>(
        &mut self,
        question: Question,
        arenas: &'b [Arena],
    ) -> Option<(&'b Arena, Option<Point>)> {
        let sides = [self.game.side, self.game.side.other()];
        let mut attempts = Vec::from_iter(
            arenas
                .iter()
                .rev()
                .flat_map(|arena| sides.map(|side| (arena, side))),
        );
        let mut steps = FIRST_STEPS.min(self.most_at_once);
        loop {
            let mut unfinished = Vec::new();
            for (arena, side) in attempts {
                if (self.stop)() || self.steps >= self.most_steps {
                    return None;
                }
                let zone = &arena.zones[side.index()];
                let goal = Goal {
                    attacker: self.attacker,
                    target: zone.index(self.target)?,
                    demand: question.demand,
                };
                let mut search = Search::new(zone, goal, self.stop);
                let root = self.root(zone, question);
                let Some(answer) = self.run(&mut search, root, steps) else {
                    unfinished.push((arena, side));
                    continue;
                };
                if is_won(answer, side) {
                    let winning_move = match side == self.game.side {
                        true => Some(self.winning_move(&mut search, zone, root, steps)?),
                        false => None,
                    };
                    return Some((arena, winning_move));
                }
            }
            if unfinished.is_empty() || steps == self.most_at_once {
                return None;
            }
            attempts = unfinished;
            steps = steps.saturating_mul(GROWTH).min(self.most_at_once);
        }
    }

    fn root(&self, zone: &Zone, question: Question) -> Position {
        let has_threats = |side| (side == self.attacker) == question.attacker_has_threats;
        Position {
            ko: zone.index(self.game.board.ko),
            threats: Side::BOTH.map(|side| KO_THREATS * u8::from(has_threats(side))),
            ..zone.position(&self.game.board, self.game.side)
        }
    }

    fn run(&mut self, search: &mut Search<'_>, position: Position, steps: u32) -> Option<Answer> {
        let answer = search.solve(position, steps);
        self.steps += u64::from(steps - search.work_left);
        answer
    }

    /// The most preferred legal move that is shown to win a `root` that is won. The moves that are
    /// preferred to the proof's own share another `steps`.
    fn winning_move(
        &mut self,
        search: &mut Search<'_>,
        zone: &Zone,
        root: Position,
        mut steps: u32,
    ) -> Option<Point> {
        let empty = zone.empty(&root);
        let others = empty.points().map(|index| zone.point(index));
        for point in self.ranking.iter().copied().chain(others) {
            let next = match zone.index(point) {
                None => Some(root.after_pass()),
                Some(index) if self.game.ban(point).is_none() => zone.play(&root, index),
                Some(_) => None,
            };
            let Some(next) = next else { continue };
            steps /= 2;
            if self
                .run(search, next, steps)
                .is_some_and(|answer| is_won(answer, root.mover))
            {
                return Some(point);
            }
        }
        None
    }
}

fn is_won(answer: Answer, side: Side) -> bool {
    answer.winner == side && answer.is_proven
}
