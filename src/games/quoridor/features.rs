//! What the trainer sees: the walls, pawns and routes, and the counts of the hand-written evaluation.

use super::board::Squares;
use super::eval::{FEATURES, Standing};
use super::rules::Quoridor;
use crate::game::Side;
use crate::learn::{
    Active, Embedded, Evaluator, Features, Layout, STAGES, Symmetries, pack_planes, unary,
};

static WEIGHTS: [Embedded; 2] = [
    Embedded::new(include_bytes!("quoridor.weights")),
    Embedded::new(include_bytes!("quoridor8.weights")),
];

/// The two sets of walls, then the mover's and the other's pawn and route.
const PLANES: usize = 6;
const WALL_PLANES: usize = 2;
const COUNT_WORDS: usize = 4;
/// The entries of each count, for each side.
const COUNT_ENTRIES: u32 = 32;
const LONGEST_LEAD: u32 = 10;
const HANDS: u32 = 8;
const RACE_ENTRIES: u32 = (2 * LONGEST_LEAD + 1) * HANDS * HANDS;

const fn plane_words<W: Squares>() -> usize {
    W::BITS as usize / 64
}

/// Two words of a side's counts. The second has its top 32 bits free.
#[inline(always)]
fn count_inputs(standing: &Standing) -> [u64; 2] {
    let [
        path,
        hand,
        _,
        _,
        _,
        breadth,
        exposure,
        threat,
        free_threat,
        jumps,
        _,
        safe_lead,
    ] = standing.features;
    [
        unary(path, 28)
            | unary(hand, 12) << 28
            | unary(threat, 12) << 40
            | unary(free_threat, 12) << 52,
        unary(breadth / 2, 6)
            | unary(exposure.div_ceil(2), 12) << 6
            | u64::from(jumps | safe_lead << 1) << 18,
    ]
}

impl<W: Squares> Quoridor<W> {
    /// The planes as the mover sees them, who always heads for the last rank.
    #[inline(always)]
    fn planes(&mut self) -> [W; PLANES] {
        let (board, position) = (&self.board, &mut self.position);
        let mover = position.pawns.mover;
        let mut planes = [
            position.walls.placed.horizontal,
            position.walls.placed.vertical,
            W::bit(position.pawn(mover)),
            W::bit(position.pawn(mover.other())),
            position.route(board, mover).squares,
            position.route(board, mover.other()).squares,
        ];
        if mover == Side::Second {
            // Reversing the bits turns the board round.
            let last_square = (board.height - 1) * W::STRIDE + board.width - 1;
            for (index, plane) in planes.iter_mut().enumerate() {
                let inset = u32::from(index < WALL_PLANES) * (W::STRIDE + 1);
                *plane = plane.reversed() >> (W::BITS - 1 - last_square + inset);
            }
        }
        planes
    }
}

impl<W: Squares> Features for Quoridor<W> {
    fn layout(&self) -> Layout {
        let board = &self.board;
        Layout {
            rules: format!(
                "quoridor:size={}x{},walls={},jumps={}",
                board.width, board.height, board.walls_each, board.jumps
            ),
            scale: 200.0,
            entries: (RACE_ENTRIES + 2 * FEATURES as u32 * COUNT_ENTRIES) as usize,
            input_words: COUNT_WORDS + PLANES * plane_words::<W>(),
        }
    }

    /// The mirror image from left to right.
    fn symmetries(&self) -> Symmetries {
        let mut image: Vec<u16> = (0..64 * COUNT_WORDS as u16).collect();
        for plane in 0..PLANES {
            let files = self.board.width - u32::from(plane < WALL_PLANES);
            let first = image.len() as u32;
            image.extend((0..W::BITS).map(|bit| {
                let file = bit % W::STRIDE;
                let mirrored = file < files && self.board.squares.has(bit);
                (first
                    + if mirrored {
                        bit - file + (files - 1 - file)
                    } else {
                        bit
                    }) as u16
            }));
        }
        Symmetries {
            twins: Vec::new(),
            images: vec![image],
        }
    }

    #[inline(always)]
    fn features<R>(&mut self, read: impl FnOnce(Active<'_>) -> R) -> R {
        let [own, other] = &self.position.standings(&self.board);
        let ([own_path, own_hand, ..], [other_path, other_hand, ..]) =
            (own.features, other.features);
        let lead = (LONGEST_LEAD + other_path)
            .saturating_sub(own_path)
            .min(2 * LONGEST_LEAD);

        let race = (lead * HANDS + own_hand.min(HANDS - 1)) * HANDS + other_hand.min(HANDS - 1);
        let mut entries = [race; 2 * FEATURES + 1];
        for (index, count) in own.features.into_iter().chain(other.features).enumerate() {
            entries[index] =
                RACE_ENTRIES + index as u32 * COUNT_ENTRIES + count.min(COUNT_ENTRIES - 1);
        }

        let mut inputs = [0; COUNT_WORDS + 2 * PLANES];
        inputs[..COUNT_WORDS]
            .copy_from_slice([count_inputs(own), count_inputs(other)].as_flattened());
        inputs[1] |= unary(lead, 2 * LONGEST_LEAD) << 32;
        let words = plane_words::<W>();
        pack_planes(self.planes(), &mut inputs[COUNT_WORDS..]);

        let all_walls = 2 * u32::from(self.board.walls_each.min(16));
        read(Active {
            stage: ((own_hand + other_hand) as usize * STAGES / (all_walls as usize + 1))
                .min(STAGES - 1),
            entries: &entries,
            inputs: &inputs[..COUNT_WORDS + PLANES * words],
        })
    }

    fn evaluator(&mut self) -> &mut Option<Box<Evaluator>> {
        &mut self.evaluator
    }

    fn embedded(&self) -> &'static [Embedded] {
        &WEIGHTS
    }
}
