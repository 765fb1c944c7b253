//! Go's board as protocols and records see it.

use anyhow::{Context, Result, ensure};
use rand::SeedableRng;

use super::board::Stone;
use super::graph::Point;
use super::ownership::Ownership;
use super::rules::{Go, PASS};
use super::{handicap, life};
use crate::engine::{
    Abilities, Edit, FinalCount, GoBoard, Grid, Options, Playouts, ProblemAnswer, RawOutputs,
    Scoring, StoneStatus,
};
use crate::game::{Move, Random, Rules, Side};
use crate::search::{Limits, Signals};

impl Go {
    pub fn owner(&self, point: Point) -> Option<Side> {
        (Side::BOTH.into_iter()).find(|&side| Stone::of(side) == self.board.stone(point))
    }

    pub fn list(&self, points: impl IntoIterator<Item = Point>) -> Vec<String> {
        let names = points.into_iter().map(|point| self.graph().name(point));
        names.map(str::to_owned).collect()
    }

    /// The point of that name, or on a grid, the rectangle between two corners as in `a1:f5`.
    fn points_named(&self, name: &str) -> Result<Vec<Point>> {
        let Some(((one, other), (width, _))) = name.split_once(':').zip(self.graph().grid) else {
            return Ok(vec![self.point_named(name)?]);
        };
        let place = |point: Point| {
            [
                usize::from(point - 1) % width,
                usize::from(point - 1) / width,
            ]
        };
        let [one, other] = [self.point_named(one)?, self.point_named(other)?].map(place);
        let is_between = |&point: &Point| {
            (0..2).all(|axis| {
                (one[axis].min(other[axis])..=one[axis].max(other[axis]))
                    .contains(&place(point)[axis])
            })
        };
        Ok(self.graph().points().filter(is_between).collect())
    }

    fn named_count(&self, dead: Vec<Point>) -> FinalCount {
        FinalCount {
            lead: self.count(&dead).lead,
            dead: self.list(dead),
        }
    }
}

impl Abilities for Go {
    fn grid(&self) -> Option<Grid> {
        let (width, _) = self.graph().grid?;
        let owners = Vec::from_iter(self.graph().points().map(|point| self.owner(point)));
        Some(Grid(owners.chunks(width).map(Vec::from).collect()))
    }

    fn go_board(&self) -> Option<&dyn GoBoard> {
        Some(self)
    }

    fn go_board_mut(&mut self) -> Option<&mut dyn GoBoard> {
        Some(self)
    }
}

impl GoBoard for Go {
    fn size(&self) -> usize {
        self.graph().size()
    }

    fn points(&self) -> Vec<String> {
        self.list(self.graph().points())
    }

    fn dimensions(&self) -> Option<(usize, usize)> {
        self.graph().grid
    }

    fn neighbours(&self, point: &str) -> Result<Vec<String>> {
        Ok(self.list(self.board.links(self.point_named(point)?)))
    }

    fn move_at(&self, point: &str) -> Result<Move> {
        match point.eq_ignore_ascii_case("pass") {
            true => Ok(PASS),
            false => self.point_named(point).map(Move),
        }
    }

    fn stones(&self, side: Side) -> Vec<String> {
        self.list((self.graph().points()).filter(|&at| self.owner(at) == Some(side)))
    }

    fn komi(&self) -> f64 {
        self.rules.komi
    }

    fn scoring(&self) -> Scoring {
        self.rules.scoring
    }

    fn ownership(&self) -> Vec<(String, f32)> {
        let ownership = Ownership::survey(self);
        let entry = |point| (self.graph().name(point).to_owned(), ownership.of(point));
        self.graph().points().map(entry).collect()
    }

    fn has_katago_network(&self) -> bool {
        self.katago().is_some()
    }

    fn raw_outputs(&self, symmetry: u8, optimism: f32) -> RawOutputs {
        self.network_outputs(symmetry, optimism)
    }

    fn stones_with_status(&self, status: StoneStatus) -> Vec<String> {
        let dead = self.dead_chains();
        let sekis = life::sekis(&self.board.without(|head| dead.contains(&head)));
        let status_of = |stone: Point| match dead.contains(&self.board.head(stone)) {
            true => StoneStatus::Dead,
            false if sekis.has(stone) => StoneStatus::Seki,
            false => StoneStatus::Alive,
        };
        let stones = self.graph().points().filter(|&at| self.owner(at).is_some());
        self.list(stones.filter(|&at| status_of(at) == status))
    }

    fn final_count(&self) -> FinalCount {
        self.named_count(self.dead_chains())
    }

    fn count_without(&self, dead: &[String]) -> Result<FinalCount> {
        Ok(self.named_count(self.chains_named(dead)?))
    }

    fn fixed_handicap(&self, stones: usize) -> Result<Vec<String>> {
        let stars = handicap::star_points(self.graph(), stones);
        Ok(self
            .list(stars.with_context(|| format!("this board has no fixed handicap of {stones}"))?))
    }

    fn free_handicap(&self, stones: usize) -> Result<Vec<String>> {
        Ok(self.list(handicap::spread(self.graph(), stones)?))
    }

    fn playouts(&self, most: usize, is_stopped: &dyn Fn() -> bool) -> Playouts {
        let mut board = self.board.clone();
        let mut random = Random::seed_from_u64(0);
        let mut played = Playouts::default();
        while played.count < most && (played.count == 0 || !is_stopped()) {
            board.copy_from(&self.board);
            played.moves += board.play_lightly(self.colour(), &mut random, is_stopped);
            played.black_wins += usize::from(f64::from(board.final_lead()) > self.area_komi());
            played.count += 1;
        }
        played
    }

    fn solve_problem(
        &self,
        region: &[String],
        limits: &Limits,
        options: &Options,
        signals: &Signals,
    ) -> Result<ProblemAnswer> {
        let parts = region.iter().map(|name| self.points_named(name));
        let points = parts.collect::<Result<Vec<_>>>()?.into_iter().flatten();
        life::solve_problem(self, points.collect(), limits, options, signals)
    }

    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        match edit {
            Edit::Turn(side) => self.give_turn(side),
            Edit::Handicap(stones) => self.handicap = stones,
            Edit::Dead(stones) => self.agree_on_dead(self.chains_named(stones)?),
            Edit::Play(side, name) => {
                let mv = self.lenient_move(name)?;
                // No rule set lets a ko be retaken at once.
                ensure!(
                    mv == PASS || mv.0 != self.board.ko || side != self.side,
                    "it retakes a ko at once"
                );
                self.give_turn(side);
                self.make(mv);
            }
            Edit::Pieces(pieces) => {
                let change = |(name, side): &(String, Option<Side>)| {
                    Ok((
                        self.point_named(name)?,
                        side.map_or(Stone::Empty, Stone::of),
                    ))
                };
                let changes: Vec<(Point, Stone)> =
                    pieces.iter().map(change).collect::<Result<_>>()?;
                *self = self.set_up(&changes, self.side)?;
            }
        }
        Ok(())
    }
}
