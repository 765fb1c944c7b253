//! What Go tells the shared searches: a static evaluation, move hints and light playouts.

use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::board::Stone;
use super::rules::Go;
use crate::game::{Heuristics, LateMove, Move, Outcome, Playout, Random, Rules, Stop, Term, Visit};
use crate::search::{Job, Line, Player, Score};

const POINT: i32 = 10;
/// Less than a point, so that filling one's own area looks worse than passing.
const STONE: i32 = 9;
/// An empty point counts for a side only within this many steps of its stones.
const REACH: u16 = 3;
/// How many of a position's moves the selective search tries, below the root.
const WIDTH: usize = 8;

impl Go {
    /// Black's lead in stones, in empty points nearer to its stones, and in stones not in atari.
    fn leads(&self) -> [i32; 3] {
        let board = &self.board;
        let graph = self.graph();
        let mut safety = 0;
        for head in board.chains() {
            let size = board.stone(head).sign() * board.chain_size(head) as i32;
            if board.in_atari(head) {
                // The side to move can capture, but can only try to run.
                safety -= size
                    * if board.stone(head) == self.colour() {
                        1
                    } else {
                        2
                    };
            }
        }
        let [black, white] = [Stone::Black, Stone::White]
            .map(|colour| graph.distances(graph.points().filter(|&at| board.stone(at) == colour)));
        let claim = |index: usize| {
            white[index]
                .min(REACH + 1)
                .cmp(&black[index].min(REACH + 1)) as i32
        };
        let ground = board.empties().iter().map(|&at| claim(at.into())).sum();
        [board.stone_lead(), ground, safety]
    }

    fn values(&self) -> [i32; 4] {
        let [stones, ground, safety] = self.leads();
        let komi = (self.area_komi() * f64::from(POINT)).round() as i32;
        [stones * STONE, ground * POINT, safety * POINT, -komi].map(|value| value * self.sign())
    }
}

impl Heuristics for Go {
    /// Fits the tree search, whose `cp` is 2,000 times its win rate's lead over a half.
    const SCORE_SCALE: f64 = 460.0;
    const SELECTIVE: bool = true;

    fn evaluate(&mut self) -> i32 {
        self.values().iter().sum()
    }

    fn terms(&mut self) -> Vec<Term> {
        let terms = [
            ("stones", "the lead in stones on the board"),
            ("ground", "empty points nearer to one side's stones"),
            ("atari", "stones with one liberty"),
            ("komi", ""),
        ];
        let term = |((name, detail), value): ((&'static str, &str), i32)| Term {
            name,
            value,
            detail: detail.to_owned(),
        };
        terms.into_iter().zip(self.values()).map(term).collect()
    }

    fn hinted_moves(&mut self, _depth: i32, mut visit: impl FnMut(Move, i32)) {
        let hints = self.hints();
        self.for_each_move(|mv| visit(mv, hints[usize::from(mv.0)]));
    }

    fn late_move(&self, _mv: Move, visit: Visit) -> LateMove {
        match visit.rank {
            WIDTH.. => LateMove::Prune,
            rank => LateMove::Reduce(i32::from(rank > 1) + i32::from(visit.depth > 5)),
        }
    }

    fn moves_left(&self) -> u32 {
        10 + self.board.empties().len() as u32 / 4
    }

    fn playout(&mut self, random: &mut Random, _: &mut Playout<Self>, stop: Stop<'_>) -> Outcome {
        let mut board = self.board.clone();
        board.play_lightly(self.colour(), random, stop);
        Outcome::of_first_lead(f64::from(board.final_lead()) - self.area_komi())
    }
}

/// Plays the move with the best hint, without a search, breaking ties at random.
pub struct RulesOfThumb;

impl Player<Go> for RulesOfThumb {
    fn search(&mut self, game: &Go, job: &Job<'_>) -> Vec<Line> {
        let mut hinted = Vec::new();
        game.clone()
            .hinted_moves(1, |mv, hint| hinted.push((hint, mv)));
        hinted.retain(|(_, mv)| job.moves.contains(mv));
        hinted.shuffle(&mut Random::seed_from_u64(job.seed));
        hinted.sort_by_cached_key(|&(hint, _)| -hint);
        let score = Score::Estimate(game.clone().evaluate().clamp(-19_999, 19_999));
        let line = |&(_, mv): &(i32, Move)| Line {
            score,
            moves: vec![mv],
        };
        job.conclude(1, hinted.iter().map(line).collect())
    }
}
