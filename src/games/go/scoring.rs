//! Counting a game: by area, or by territory and prisoners.

use super::board::{Board, Stone};
use super::graph::Point;
use super::ownership::Ownership;
use super::rules::Go;
pub use crate::engine::Scoring;
use crate::game::Side;

pub struct Count {
    /// For each point, the sign of the side that it counts for.
    pub owners: Vec<i32>,
    /// Black's and White's, with prisoners but without komi and compensation.
    pub points: [i32; 2],
    /// Black's, with everything.
    pub lead: f64,
}

impl Board {
    /// Whether a chain has a liberty that neither side can fill, as those in a seki have.
    pub fn shares_liberty(&self, stone: Point, is_neutral: impl Fn(Point) -> bool) -> bool {
        self.chain(stone).flat_map(|at| self.links(at)).any(|at| {
            self.stone(at) == Stone::Empty
                && is_neutral(at)
                && self.is_self_atari(at, Stone::Black)
                && self.is_self_atari(at, Stone::White)
        })
    }

    /// Like `areas`, without the stones and the eyes of chains in seki.
    fn territories(&self) -> Vec<i32> {
        let mut owners = self.areas();
        let in_seki = |&head: &Point| self.shares_liberty(head, |at| owners[usize::from(at)] == 0);
        let sekis = Vec::from_iter(self.chains().filter(in_seki));
        let mut spoiled = Vec::from_iter(sekis.into_iter().flat_map(|head| self.chain(head)));
        while let Some(point) = spoiled.pop() {
            for link in self
                .links(point)
                .filter(|&at| self.stone(at) == Stone::Empty)
            {
                spoiled
                    .extend((std::mem::take(&mut owners[usize::from(link)]) != 0).then_some(link));
            }
        }
        for stone in self
            .graph
            .points()
            .filter(|&at| self.stone(at) != Stone::Empty)
        {
            owners[usize::from(stone)] = 0;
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

    /// The heads of the chains that two passes leave dead. By area there are none, as capturing them
    /// costs nothing. By territory it would cost points, so the network stands in for the players' agreement.
    pub fn dead_by_rule(&self) -> Vec<Point> {
        match self.counts_territory() {
            true => Ownership::glance(self).dead_chains(&self.board),
            false => Vec::new(),
        }
    }

    /// Black's lead if the game ends here.
    pub fn final_lead(&self) -> f64 {
        match self.counts_territory() {
            true => self.count(&self.dead_by_rule()).lead,
            false => f64::from(self.board.area_lead()) - self.area_komi(),
        }
    }
}
