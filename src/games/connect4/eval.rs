//! The evaluation: unblocked lines weighted by their stones, and threats by the parity of their row.

use super::board::{Direction, MAX_CONNECT};
use super::rules::Connect4;
use crate::game::{Heuristics, Known, Move, Rules, Side, Term};
use crate::learn::{Features, with_learned_term};
use crate::platform::bits::Word;
use crate::platform::simd::accelerated;

/// The weight of an unblocked line, indexed by the number of stones that it lacks.
const LINE_WEIGHTS: [i32; MAX_CONNECT] = [0, 16, 6, 2, 1, 1];
/// The weight of a threat on a row of its owner's parity, and of one on any other row.
const FAVOURED_THREAT: i32 = 100;
const OTHER_THREAT: i32 = 25;

impl<W: Word> Connect4<W> {
    /// How many lines hold 0, 1, 2 ... of `stones` and none of `blockers`. Index 0 is left at 0.
    #[inline(always)]
    pub fn unblocked_lines(&self, stones: W, blockers: W) -> [i32; MAX_CONNECT] {
        let mut lines = [0; MAX_CONNECT];
        for &Direction { step, starts } in &self.board.directions {
            // Each line's stones are counted in binary, at the bit where the line starts.
            let mut open = starts;
            let mut ones = W::ZERO;
            let mut twos = W::ZERO;
            let mut fours = W::ZERO;
            for index in 0..self.board.connect {
                let stone = stones >> (index * step);
                open &= !(blockers >> (index * step));
                fours |= twos & ones & stone;
                twos ^= ones & stone;
                ones ^= stone;
            }
            for (count, total) in lines.iter_mut().enumerate().skip(1) {
                let digit = |set: W, place: usize| if count & place == 0 { !set } else { set };
                *total += (open & digit(ones, 1) & digit(twos, 2) & digit(fours, 4)).count() as i32;
            }
        }
        lines
    }

    #[inline(always)]
    fn line_value(&self, stones: W, blockers: W) -> i32 {
        let lines = self.unblocked_lines(stones, blockers);
        let connect = self.board.connect as usize;
        (1..connect)
            .map(|count| lines[count] * LINE_WEIGHTS[connect - count])
            .sum()
    }

    /// The whole of the `classic` player's evaluation.
    #[inline(always)]
    pub fn line_balance(&self) -> i32 {
        self.line_value(self.own, self.other()) - self.line_value(self.other(), self.own)
    }

    /// Counts the threats on favoured rows and on others, for the side to move and then its opponent. As the
    /// board fills up, the first player gets the odd rows and the second the even ones.
    #[inline(always)]
    pub fn threat_counts(&self) -> [[i32; 2]; 2] {
        let [own, other] = self.open_threats();
        let odd = self.board.odd_rows;
        let own_rows = if self.side_to_move() == Side::First {
            odd
        } else {
            !odd
        };
        // A threat right above one of the opponent's never comes into play.
        [
            (own & !(other << 1), own_rows),
            (other & !(own << 1), !own_rows),
        ]
        .map(|(threats, rows)| {
            [
                (threats & rows).count() as i32,
                (threats & !rows).count() as i32,
            ]
        })
    }

    #[inline(always)]
    fn value(&self) -> i32 {
        let [own, other] = self.threat_counts();
        self.line_balance()
            + (own[0] - other[0]) * FAVOURED_THREAT
            + (own[1] - other[1]) * OTHER_THREAT
    }
}

impl<W: Word> Heuristics for Connect4<W> {
    const SCORE_SCALE: f64 = 100.0;
    const ASPIRATION: i32 = 30;

    fn evaluate(&mut self) -> i32 {
        self.learned_value()
            .unwrap_or_else(|| accelerated!(|_simd| self.value(),))
    }

    fn terms(&mut self) -> Vec<Term> {
        const NAMES: [&str; MAX_CONNECT] = [
            "",
            "lines of 1",
            "lines of 2",
            "lines of 3",
            "lines of 4",
            "lines of 5",
        ];
        let term = |name: &'static str, own: i32, other: i32, weight: i32| Term {
            name,
            value: (own - other) * weight,
            detail: format!("{own} against {other}, worth {weight} each"),
        };
        let connect = self.board.connect as usize;
        let own = self.unblocked_lines(self.own, self.other());
        let other = self.unblocked_lines(self.other(), self.own);
        let mut terms: Vec<Term> = (1..connect)
            .map(|count| {
                term(
                    NAMES[count],
                    own[count],
                    other[count],
                    LINE_WEIGHTS[connect - count],
                )
            })
            .collect();
        let [own, other] = self.threat_counts();
        terms.push(term("parity threats", own[0], other[0], FAVOURED_THREAT));
        terms.push(term("other threats", own[1], other[1], OTHER_THREAT));
        with_learned_term(terms, self.learned_value())
    }

    fn hinted_moves(&mut self, _depth: i32, mut visit: impl FnMut(Move, i32)) {
        let [own, other] = self.open_threats();
        self.for_each_move(|mv| {
            let cell = self.landing(mv.0.into());
            let off_centre = (2 * i32::from(mv.0) + 1 - self.board.width as i32).abs();
            let urgency = if (cell & own).any() {
                20_000
            } else if (cell & other).any() {
                10_000
            } else if (cell & (other >> 1)).any() {
                -10_000
            } else {
                0
            };
            visit(mv, urgency - 300 * off_centre);
        });
    }

    fn known_result(&mut self) -> Option<Known> {
        let playable = self.board.playable(self.filled);
        let [own, other] = self.open_threats();
        if (own & playable).any() {
            return Some(Known::Win(1));
        }
        let forced = other & playable;
        let answers = if forced.any() { forced } else { playable };
        (forced.count() > 1 || !(answers & !(other >> 1)).any()).then_some(Known::Loss(2))
    }

    fn moves_left(&self) -> u32 {
        // The last twenty discs or so need no time, as the solver proves them almost at once.
        ((self.board.width * self.board.height - self.stones).saturating_sub(20) / 2).max(4)
    }
}

#[cfg(test)]
mod tests {
    fn terms(moves: &str) -> Vec<i32> {
        let mut engine = crate::games::open(&"connect4".parse().unwrap()).unwrap();
        engine.set_position(None, moves).unwrap();
        engine.evaluate().1.iter().map(|term| term.value).collect()
    }

    #[test]
    fn a_disc_in_the_centre_lies_on_seven_lines_and_one_in_the_corner_on_three() {
        // d1 is on four horizontal lines, one vertical and two diagonal; the opponent is to move.
        assert_eq!(terms("d"), [-7 * 2, 0, 0, 0, 0]);
        // a1 keeps its vertical and its diagonal, and the shared line a1-d1 is dead for both.
        assert_eq!(terms("d a"), [(6 - 2) * 2, 0, 0, 0, 0]);
    }

    #[test]
    fn lines_count_by_their_stones_and_threats_by_their_row() {
        // X has a1 a2 a3 and O has g1 g2; O is to move.
        // X: a1-a4 holds three and a2-a5 two; a3-a6, three rows and three diagonals hold one: 7.
        // O: g1-g4 holds two; g2-g5, two rows and two diagonals hold one: 5.
        // X's threat at a4 is on an even row, which does not favour the first player.
        assert_eq!(terms("a g a g a"), [(5 - 7) * 2, 0, -16, 0, -25]);
        // X has a1 b1 c1 and threatens d1, on an odd row. O's g1 g2 make no threat.
        assert_eq!(terms("a g b g c")[3..], [-100, 0]);
    }
}
