//! Solves every layer that a position can lead to, the fullest boards first. Walls never leave the
//! board, so a layer depends only on those with one wall more.

use super::cache::Cache;
use super::layer::{Exits, Layer, Pairs, Wins};
use crate::game::{Move, Rules, Side, mix};
use crate::games::quoridor::board::{Board, Squares, Walls};
use crate::games::quoridor::position::{Action, Pawns, Position};
use crate::games::quoridor::rules::Quoridor;
use crate::search::{Meter, Solution};

/// The round assigned to wins that need a wall: later than any round that pawn moves alone can take.
const WALL_ROUND: i32 = 1 << 20;

/// A step returns `None` when the budget has run out. A node is one round of `Layer::extend`.
pub struct Retrograde<'a, W> {
    pub board: Board<W>,
    pub cache: &'a mut Cache<W>,
    pub meter: Meter<'a>,
}

impl<W: Squares> Retrograde<'_, W> {
    /// The best of `moves`; among equals, the first.
    pub fn solve(&mut self, game: &Quoridor<W>, moves: &[Move]) -> Option<Solution> {
        let position = game.position;
        let mover = game.side_to_move();
        let mut layer = self.layer(position.walls, position.in_hand)?;
        // History matters only in the root's layer. A winner never repeats a position, so it need
        // only avoid those that have already occurred twice.
        for pawns in game.seen_twice() {
            layer.open[pawns.mover.index()].remove(pawns);
        }
        let after: Vec<Position<W>> = moves.iter().map(|&mv| position.after(mv.into())).collect();
        let pawns: Vec<Pawns> = after.iter().map(|position| position.pawns).collect();
        let wins = self.rounds_to_win(&mut layer, mover, &pawns)?;
        let losses = self.rounds_to_win(&mut layer, mover.other(), &pawns)?;

        // Higher is better: the value, then the quickest win, or in a race the slowest loss.
        let is_race = position.in_hand == [0, 0];
        let mut best = ((i32::MIN, 0), moves[0]);
        for (index, &mv) in moves.iter().enumerate() {
            let merit = match (mv.into(), wins[index], losses[index]) {
                (Action::Place(_), ..) => (self.last_movers_value(&after[index])?, -WALL_ROUND),
                (_, Some(rounds), _) => (1, -rounds),
                (_, _, Some(rounds)) if is_race => (-1, rounds),
                (_, _, Some(_)) => (-1, -WALL_ROUND),
                _ => (0, -WALL_ROUND),
            };
            if merit > best.0 {
                best = (merit, mv);
            }
        }
        let ((value, rounds), mv) = best;
        let plies = 2 * rounds.unsigned_abs() + u32::from(value > 0);
        Some(Solution {
            value: value.into(),
            plies: (is_race && value != 0).then_some(plies),
            moves: vec![mv],
        })
    }

    /// The round in which each of `positions` becomes a win for `side`. Always moving to an earlier
    /// round ends the game. Wins that need a wall come last, so that the winner walks if it can.
    fn rounds_to_win(
        &mut self,
        layer: &mut Layer<W>,
        side: Side,
        positions: &[Pawns],
    ) -> Option<Vec<Option<i32>>> {
        let mut wins = Wins::at_goal(&self.board, side);
        let mut rounds = vec![None; positions.len()];
        let by_wall = layer.exits[side.index()].winning.clone();
        for (first_round, exits) in [(0, Pairs::none(&self.board)), (WALL_ROUND, by_wall)] {
            layer.exits[side.index()].winning = exits;
            for round in first_round.. {
                self.meter.tick()?;
                for (found, &pawns) in rounds.iter_mut().zip(positions) {
                    let won = if pawns.mover == side {
                        &wins.moving
                    } else {
                        &wins.waiting
                    };
                    *found = found.or(won.has(pawns).then_some(round));
                }
                if !layer.extend(side, &mut wins) {
                    break;
                }
            }
        }
        Some(rounds)
    }

    /// 1, 0 or −1 for the side that has just moved.
    fn last_movers_value(&mut self, position: &Position<W>) -> Option<i32> {
        let wins = self.wins(position.walls, position.in_hand)?;
        let pawns = position.pawns;
        let won = wins[pawns.mover.other().index()].waiting.has(pawns);
        Some(i32::from(won) - i32::from(wins[pawns.mover.index()].moving.has(pawns)))
    }

    fn wins(&mut self, walls: Walls<W>, in_hand: [u16; 2]) -> Option<[Wins<W>; 2]> {
        // Cap the walls in hand at the room left on the board, so that equivalent layers share a key.
        let free = self.board.free_slots(&walls);
        let room = (free.horizontal | free.vertical).count();
        let [white, black] = in_hand.map(|count| room.min(count.into()));
        let hands = mix(u64::from(white) << 32 | u64::from(black));
        let key = walls
            .placed
            .vertical
            .hash(walls.placed.horizontal.hash(hands));
        self.meter.tick()?;
        if let Some(wins) = self.cache.get(key) {
            return Some(wins);
        }
        let layer = self.layer(walls, in_hand)?;
        let mut wins = Side::BOTH.map(|side| Wins::at_goal(&self.board, side));
        for side in Side::BOTH {
            while layer.extend(side, &mut wins[side.index()]) {
                self.meter.tick()?;
            }
        }
        self.cache.put(key, white + black, &wins);
        Some(wins)
    }

    /// A layer, with all that its wall moves lead to solved.
    fn layer(&mut self, walls: Walls<W>, in_hand: [u16; 2]) -> Option<Layer<W>> {
        let mut exits = Side::BOTH.map(|_| Exits::none(&self.board));
        for side in Side::BOTH
            .into_iter()
            .filter(|side| in_hand[side.index()] > 0)
        {
            let exits = &mut exits[side.index()];
            let mut in_hand = in_hand;
            in_hand[side.index()] -= 1;
            for wall in self.board.free_slots(&walls).iter() {
                let legal = Pairs::playable(&self.board, &walls.with(wall));
                if legal.is_empty() {
                    continue;
                }
                let wins = self.wins(walls.with(wall), in_hand)?;
                exits.any.add(&legal, false, &legal);
                exits
                    .winning
                    .add(&wins[side.index()].waiting, false, &legal);
                exits
                    .saving
                    .add(&wins[side.other().index()].moving, true, &legal);
            }
        }
        Some(Layer::new(&self.board, walls, exits))
    }
}
