//! Exact values of tiny boards, sound under superko.
//!
//! Each search asks whether one side, the prover, can force an area lead within a number of plies.
//! An answer holds for another path to the same position only if neither history matters:
//!
//! - no move of the loser was banned by a position from before this one, and
//! - no move of the winner can be banned by the new path. That is certain if each of them leaves
//!   the winner more stones than it ever had on that path.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::board::Stone;
use super::rules::{Ban, Go, PASS};
use crate::game::{Move, Rules, Side, mix};
use crate::platform::memory::SharedWords;
use crate::search::{Bounds, Goal, Job, Meter, Solution, Solver};

/// Keeps the recursion within any thread's stack. No search that deep would end.
const MAX_PLIES: u16 = 1000;

pub struct ProofSearch {
    /// Pairs of a key and an entry.
    table: SharedWords,
    /// Part of every key, so that changing it forgets all entries.
    epoch: u64,
    /// The slots ever used. Tiny boards should not pay for touching all of the memory.
    slots: usize,
}

impl ProofSearch {
    pub fn new(bytes: usize, points: usize) -> Result<Self> {
        let table = SharedWords::new(bytes)?;
        let slots = (table.len() / 2).min(3_usize.saturating_pow(points as u32).saturating_mul(32));
        Ok(Self {
            table,
            epoch: 0,
            slots,
        })
    }
}

#[derive(Clone, Copy)]
struct Answer {
    mover_wins: bool,
    /// The age in plies of the oldest position that banned one of the loser's moves by superko.
    ban_age: usize,
    /// The fewest stones that the winner has after any of its moves.
    fewest_stones: u16,
    best: Move,
}

#[derive(Clone, Copy)]
struct Entry {
    answer: Answer,
    depth: u16,
}

impl Entry {
    fn pack(self) -> u64 {
        let answer = self.answer;
        let flags = u16::from(answer.mover_wins) | u16::from(answer.ban_age > 0) << 1;
        bytemuck::cast([flags, answer.fewest_stones, answer.best.0, self.depth])
    }

    fn unpack(word: u64) -> Self {
        let [flags, fewest_stones, best, depth]: [u16; 4] = bytemuck::cast(word);
        let answer = Answer {
            mover_wins: flags & 1 == 1,
            ban_age: usize::from(flags >> 1),
            fewest_stones,
            best: Move(best),
        };
        Self { answer, depth }
    }
}

struct Proof<'a> {
    game: Go,
    solver: &'a ProofSearch,
    meter: Meter<'a>,
    prover: Side,
    /// The lead in area that the prover must reach.
    lead: i32,
    /// A stack of the move lists of all nodes on the current path, with each move's priority.
    moves: Vec<(i32, Move)>,
}

impl Proof<'_> {
    /// Whether the mover reaches its goal if the game ends as it stands.
    fn mover_meets_goal(&self) -> bool {
        let lead = self.game.board.area_lead() * Stone::of(self.prover).sign();
        (lead >= self.lead) == (self.game.side == self.prover)
    }

    /// Searches whether `prover` can force `lead` within `depth` plies, trying only `moves` at the root.
    fn ask(&mut self, prover: Side, lead: i32, depth: u16, moves: &[Move]) -> Option<Answer> {
        (self.prover, self.lead) = (prover, lead);
        self.moves.clear();
        self.moves.extend(moves.iter().map(|&mv| (0, mv)));
        self.try_moves(0, depth, 0)
    }

    fn search(&mut self, depth: u16) -> Option<Answer> {
        self.meter.tick()?;
        let side = self.game.side;
        let at_once = |mover_wins| Answer {
            mover_wins,
            ban_age: 0,
            fewest_stones: u16::MAX,
            best: PASS,
        };
        if self.game.passes == 2 {
            return Some(at_once(self.mover_meets_goal()));
        }
        if self.game.passes == 1 && self.mover_meets_goal() {
            return Some(at_once(true));
        }
        if depth == 0 {
            return Some(at_once(side != self.prover));
        }

        let question = (self.lead as u64) << 1 | self.prover.index() as u64;
        let position = self.game.key() ^ mix(mix(question));
        let key = position ^ mix(self.solver.epoch);
        let slot = &self.solver.table[position as usize % self.solver.slots * 2..][..2];
        let stored = (slot[0].load(Relaxed) == key).then(|| Entry::unpack(slot[1].load(Relaxed)));
        if let Some(Entry {
            answer,
            depth: searched,
        }) = stored
        {
            let winner = if answer.mover_wins {
                side
            } else {
                side.other()
            };
            if answer.ban_age == 0
                && answer.fewest_stones > self.game.most_stones[winner.index()]
                && (winner == self.prover || searched >= depth)
            {
                return Some(answer);
            }
        }

        let first = self.moves.len();
        let ban_age = self.list_moves(
            stored
                .map(|entry| entry.answer)
                .filter(|old| old.mover_wins),
        );
        let answer = self.try_moves(first, depth, ban_age)?;
        slot[0].store(key, Relaxed);
        slot[1].store(Entry { answer, depth }.pack(), Relaxed);
        Some(answer)
    }

    /// Adds the legal moves, likeliest first, and gives the age of the oldest position that bans one.
    fn list_moves(&mut self, earlier: Option<Answer>) -> usize {
        let board = &self.game.board;
        let colour = self.game.colour();
        let first = self.moves.len();
        let mut ban_age = 0;
        for point in board
            .graph
            .points()
            .filter(|&at| board.stone(at) == Stone::Empty)
        {
            match self.game.ban(point) {
                Some(Ban::Suicide) => {}
                // The ko point is part of the key.
                Some(Ban::Repetition(_)) if point == board.ko => {}
                Some(Ban::Repetition(age)) => ban_age = ban_age.max(age),
                None if board.is_eye(point, colour) => self.moves.push((-2, Move(point))),
                None if board.is_self_atari(point, colour) => self.moves.push((-1, Move(point))),
                None => {
                    let room = board.empty_links(point) as usize + board.graph.links(point).len();
                    let rank = room as i32 + 8 * i32::from(board.captures(point, colour));
                    self.moves.push((rank, Move(point)));
                }
            }
        }
        let pass_rank = if self.mover_meets_goal() { 100 } else { 0 };
        self.moves.push((pass_rank, PASS));
        let best = earlier.map(|answer| answer.best);
        self.moves[first..].sort_by_key(|&(rank, mv)| (Some(mv) != best, -rank));
        ban_age
    }

    /// Tries the moves from `first` on, then pops them. `ban_age` is the result of `list_moves`.
    fn try_moves(&mut self, first: usize, depth: u16, ban_age: usize) -> Option<Answer> {
        let mover = self.game.side.index();
        let mut answer = Answer {
            mover_wins: false,
            ban_age,
            fewest_stones: u16::MAX,
            best: PASS,
        };
        for index in first..self.moves.len() {
            let mv = self.moves[index].1;
            let undo = self.game.make(mv);
            let stones = self.game.board.stone_counts();
            let reply = self.search(depth - 1);
            self.game.undo(mv, undo);
            let reply = reply?;
            let ban_age = reply.ban_age.saturating_sub(1);
            if !reply.mover_wins {
                let own = if mv == PASS { u16::MAX } else { stones[mover] };
                answer = Answer {
                    mover_wins: true,
                    ban_age,
                    fewest_stones: reply.fewest_stones.min(own),
                    best: mv,
                };
                break;
            }
            answer.ban_age = answer.ban_age.max(ban_age);
            answer.fewest_stones = answer.fewest_stones.min(reply.fewest_stones);
        }
        self.moves.truncate(first);
        Some(answer)
    }
}

impl Solver<Go> for ProofSearch {
    /// Deepens, and narrows the mover's lead in area from both ends until they meet.
    fn solve(&mut self, game: &Go, goal: Goal, job: &Job<'_>) -> Option<Solution> {
        let side = game.side;
        let points = game.graph().size() as i32;
        let komi = game.area_komi() * f64::from(game.sign());
        let [mut low, mut high] = match goal {
            Goal::Score => [-points, points],
            Goal::Outcome => [komi.ceil() - 1.0, komi.floor() + 1.0]
                .map(|lead| (lead as i32).clamp(-points, points)),
        };
        let mut proof = Proof {
            game: game.clone(),
            solver: self,
            meter: job.budget.meter(64),
            prover: side,
            lead: 0,
            moves: Vec::new(),
        };
        let mut best = job.moves[0];
        for depth in 1..=MAX_PLIES {
            let [lower, upper] = [low, high].map(|lead| f64::from(lead) - komi);
            job.narrow(Bounds { lower, upper });
            while low < high
                && let answer = proof.ask(side, low + 1, depth, job.moves)?
                && answer.mover_wins
            {
                (low, best) = (low + 1, answer.best);
            }
            while low < high
                && !proof
                    .ask(side.other(), 1 - high, depth, job.moves)?
                    .mover_wins
            {
                high -= 1;
            }
            if low == high {
                return Some(Solution {
                    value: f64::from(low) - komi,
                    plies: None,
                    moves: vec![best],
                });
            }
        }
        None
    }

    fn forget(&mut self) {
        self.epoch += 1;
    }
}
