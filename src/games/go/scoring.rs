//! Counting a game: by area, or by territory and prisoners.

use std::sync::{Arc, Mutex, PoisonError};

use super::board::{Board, Stone};
use super::graph::Point;
use super::life::{self, Verdict};
use super::ownership::Ownership;
use super::rules::Go;
pub use crate::engine::Scoring;
use crate::game::{Side, Stop};

pub struct Count {
    /// For each point, the sign of the side that it counts for.
    pub owners: Vec<i32>,
    /// Black's and White's points, with prisoners but without komi and handicap compensation.
    pub points: [i32; 2],
    /// Black's lead, including komi and handicap compensation.
    pub lead: f64,
}

/// A verdict, with the key of the stones that it is about.
type KeyedVerdict = (u64, Arc<Verdict>);

/// What a game knows about its dead stones, beside the board.
#[derive(Clone, Default)]
pub struct Counting {
    /// Shared between copies of a game, because a verdict is costly.
    last_verdict: Arc<Mutex<Option<KeyedVerdict>>>,
    /// The heads of the chains that the players call dead, with the key of the stones.
    agreed: Option<(u64, Vec<Point>)>,
    /// Set in searches, which reach too many ends for full verdicts and use the network's estimate.
    estimates_dead_stones: bool,
    root: Option<RootCount>,
}

/// What a search takes the result to be if the game ends with the stones of its root.
#[derive(Clone, Copy)]
pub struct RootCount {
    pub stones_key: u64,
    /// Black's lead.
    pub lead: f64,
    pub is_certain: bool,
}

impl Board {
    /// Like `areas`, without the stones and the eyes of chains in seki.
    fn territories(&self) -> Vec<i32> {
        let sekis = life::sekis(self);
        let mut owners = self.areas();
        for point in self.graph.points() {
            if self.stone(point) != Stone::Empty || sekis.has(point) {
                owners[usize::from(point)] = 0;
            }
        }
        owners
    }
}

impl Go {
    pub fn counts_territory(&self) -> bool {
        self.rules.scoring == Scoring::Japanese
    }

    /// What White gets for the handicap stones, which are part of Black's area.
    pub fn compensation(&self) -> u16 {
        match self.rules.scoring {
            Scoring::Chinese => self.handicap,
            Scoring::Aga => self.handicap.saturating_sub(1),
            Scoring::Area | Scoring::Japanese => 0,
        }
    }

    /// The komi with which a count by area gives the result. Territory and prisoners come to the area,
    /// less a point for each stone that was put on the board.
    pub fn area_komi(&self) -> f64 {
        let [black, white] = self.prisoners;
        let placed_lead = self.board.stone_lead() + white - black;
        let extra = if self.counts_territory() {
            placed_lead
        } else {
            self.compensation().into()
        };
        self.rules.komi + f64::from(extra)
    }

    /// The count once the chains with these heads are taken off.
    pub fn count(&self, dead: &[Point]) -> Count {
        let cleared = (!dead.is_empty()).then(|| self.board.without(|head| dead.contains(&head)));
        let board = cleared.as_ref().unwrap_or(&self.board);
        let owners = if self.counts_territory() {
            board.territories()
        } else {
            board.areas()
        };
        let points = Side::BOTH.map(|side| {
            let ground = owners
                .iter()
                .filter(|&&owner| owner == Stone::of(side).sign())
                .count();
            let [before, after] =
                [&self.board, board].map(|board| board.stone_counts()[side.other().index()]);
            let prisoners = self.prisoners[side.index()] + i32::from(before - after);
            ground as i32 + i32::from(self.counts_territory()) * prisoners
        });
        let lead = points[0] - points[1] - i32::from(self.compensation());
        Count {
            owners,
            points,
            lead: f64::from(lead) - self.rules.komi,
        }
    }

    /// The verdict on the stones as they stand. One that `stop` cuts short is less reliable.
    pub fn verdict(&self, stop: Stop<'_>) -> Arc<Verdict> {
        let last = || {
            self.counting
                .last_verdict
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if let Some((_, known)) = last().clone().filter(|&(key, _)| key == self.stones_key) {
            return known;
        }
        let guide = || Ownership::of_stones(&self.board).into();
        let verdict = Arc::new(life::judge(&self.board, &guide, stop));
        if !stop() {
            *last() = Some((self.stones_key, verdict.clone()));
        }
        verdict
    }

    pub fn agree_on_dead(&mut self, heads: Vec<Point>) {
        self.counting.agreed = Some((self.stones_key, heads));
    }

    /// The heads of the chains that people take off before they count.
    pub fn dead_chains(&self) -> Vec<Point> {
        // Undoing a move may have given the same chains other heads.
        let heads = |stones: &[Point]| Vec::from_iter(stones.iter().map(|&at| self.board.head(at)));
        match &self.counting.agreed {
            Some((key, dead)) if *key == self.stones_key => heads(dead),
            _ if self.counting.estimates_dead_stones => {
                Ownership::of_stones(&self.board).dead_chains(&self.board)
            }
            _ => heads(&self.verdict(&|| false).dead),
        }
    }

    /// The dead chains that the rules remove. Area scoring removes none: capturing them costs nothing.
    pub fn dead_by_rule(&self) -> Vec<Point> {
        match self.counts_territory() {
            true => self.dead_chains(),
            false => Vec::new(),
        }
    }

    /// A copy for a search. It estimates dead stones quickly, and uses `root` while the stones are the same.
    pub fn hurried(&self, root: Option<RootCount>) -> Self {
        let mut game = self.clone();
        game.counting.estimates_dead_stones = true;
        game.counting.root = root;
        game
    }

    pub fn root_count(&self) -> Option<RootCount> {
        (self.counting.root).filter(|root| root.stones_key == self.stones_key)
    }

    /// Black's lead by the rules, if the game ends here.
    pub fn final_lead(&self) -> f64 {
        match self.root_count() {
            Some(root) => root.lead,
            None if self.counts_territory() => self.count(&self.dead_chains()).lead,
            None => f64::from(self.board.area_lead()) - self.area_komi(),
        }
    }

    /// Whether `final_lead` rests on no guess.
    pub fn is_count_certain(&self) -> bool {
        match self.root_count() {
            Some(root) => root.is_certain,
            None if !self.counts_territory() => true,
            None => !self.counting.estimates_dead_stones && self.verdict(&|| false).is_proven,
        }
    }
}
