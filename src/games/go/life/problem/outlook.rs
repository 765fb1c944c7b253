//! What two readings of a fight say together: which chain is at stake, and which ones are safe.

use super::arenas::{self, Arena};
use super::reading::Reading;
use crate::engine::Fate;
use crate::games::go::board::Board;
use crate::games::go::graph::Point;
use crate::games::go::life::set::BoardSet;
use crate::games::go::life::survey::{Survey, sekis};
use crate::games::go::rules::Go;

/// The ownership (1: kept, −1: lost) from which a chain is taken to be safe.
const SAFE: f32 = 0.6;

/// A chain in seki can reach no more empty points than this.
const CRAMPED: u32 = 6;

pub struct Outlook<'a> {
    game: &'a Go,
    /// Those in the region.
    stones: BoardSet,
    /// With the side to move first.
    pub reading: Reading,
    /// With its opponent first.
    neglected: &'a Reading,
    /// A stone of the chain that the problem is about.
    pub target: Point,
}

impl<'a> Outlook<'a> {
    pub fn new(game: &'a Go, region: BoardSet, reading: Reading, neglected: &'a Reading) -> Self {
        let survey = Survey::new(&game.board);
        let mut outlook = Self {
            game,
            stones: region - survey.empty,
            reading,
            neglected,
            target: Point::default(),
        };
        outlook.target = outlook.chain_at_stake(&survey);
        outlook
    }

    /// The ownership of a chain in each of the two readings.
    fn kept(&self, stone: Point) -> [f32; 2] {
        [&self.reading, self.neglected]
            .map(|reading| self.game.board.share_kept(stone, &reading.owners))
    }

    /// What the side to move gains on each point of this chain by moving first, up to 2.
    pub fn gain(&self, stone: Point) -> f32 {
        let [now, later] = self.kept(stone);
        (now - later) * (self.game.sign() * self.game.board.stone(stone).sign()) as f32
    }

    fn is_safe(&self, stone: Point) -> bool {
        self.kept(stone).iter().all(|&kept| kept > SAFE)
    }

    /// The stones that are not safe.
    pub fn in_doubt(&self) -> BoardSet {
        self.stones
            .points()
            .filter(|&at| !self.is_safe(at))
            .collect()
    }

    pub fn arenas(&self) -> Vec<Arena> {
        arenas::around(&self.game.board, self.target, &|stone| self.is_safe(stone))
    }

    /// The chain with the most to gain. In a settled fight it is a large one that is dead or cramped.
    fn chain_at_stake(&self, survey: &Survey<'_>) -> Point {
        let stakes = survey.stones.into_iter().flat_map(|own| {
            survey.links.components(self.stones, own).map(move |chain| {
                let stone = chain.points.points().next().unwrap_or_default();
                let [now, later] = self.kept(stone);
                let weakness = 1.0 - now.min(later) + 8.0 / room(survey, stone).max(4) as f32;
                let stake = self.gain(stone).max(0.0) + weakness / 8.0;
                (stake * (chain.points.len() as f32).sqrt(), stone)
            })
        });
        let highest = stakes.max_by(|one, other| one.0.total_cmp(&other.0));
        highest.unwrap_or_default().1
    }

    /// What becomes of the target in the line that the tree search expects.
    pub fn likely_fate(&self) -> Fate {
        let Self { game, reading, .. } = self;
        let mut end = game.board.clone();
        let colours = [game.colour(), game.colour().enemy()].into_iter().cycle();
        for (&point, colour) in reading.line.iter().zip(colours) {
            end.make(point, colour);
        }
        let living = end.without(|head| end.share_kept(head, &reading.owners) < -SAFE / 2.0);
        if reading.has_ko_fight {
            Fate::Ko
        } else if self.kept(self.target)[0] < 0.0 {
            Fate::Kill
        } else if is_in_seki(&living, self.target) {
            Fate::Seki
        } else {
            Fate::Live
        }
    }
}

/// The empty points that a chain can reach without crossing the enemy's stones.
fn room(survey: &Survey<'_>, stone: Point) -> u32 {
    let ground = survey.stones[survey.side_at(stone).index()] | survey.empty;
    (survey.links.flood(BoardSet::of(stone), ground).points & survey.empty).len()
}

/// On an unfinished board `sekis` also finds chains that are still open, so they are left out.
fn is_in_seki(board: &Board, stone: Point) -> bool {
    let survey = Survey::new(board);
    let stones = (sekis(board) - survey.empty).points();
    let shut_in = BoardSet::from_iter(stones.filter(|&at| room(&survey, at) <= CRAMPED));
    shut_in.has(stone) && survey.stones.iter().all(|&stones| stones.meets(shut_in))
}
