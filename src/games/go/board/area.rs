//! Area scoring.

use super::{Board, Point, Stone};

impl Board {
    /// The board without the chains whose head `is_dead`.
    pub fn without(&self, is_dead: impl Fn(Point) -> bool) -> Self {
        let mut cleared = Self::new(self.graph.clone());
        for head in self.chains().filter(|&head| !is_dead(head)) {
            self.chain(head)
                .for_each(|stone| cleared.put(stone, self.stone(head)));
        }
        cleared
    }

    /// Each point's owner by area scoring, with all stones alive: 1 for Black, −1 for White, else 0.
    pub fn areas(&self) -> Vec<i32> {
        let mut signs: Vec<i32> = self.cells.iter().map(|cell| cell.stone.sign()).collect();
        let mut seen = vec![false; self.cells.len()];
        let mut region = Vec::new();
        for &start in &self.empties {
            if std::mem::replace(&mut seen[usize::from(start)], true) {
                continue;
            }
            region.push(start);
            let mut next = 0;
            let mut borders = 0;
            while let Some(&point) = region.get(next) {
                for link in self.links(point) {
                    if self.stone(link) != Stone::Empty {
                        borders |= self.stone(link) as u8;
                    } else if !std::mem::replace(&mut seen[usize::from(link)], true) {
                        region.push(link);
                    }
                }
                next += 1;
            }
            for point in region.drain(..) {
                signs[usize::from(point)] = Stone::sign_of_only(borders);
            }
        }
        signs
    }

    /// The mean of `owners` over a chain, from 1 if its points stay its colour's to −1 if they do not.
    pub fn share_kept(&self, stone: Point, owners: &[f32]) -> f32 {
        let sum: f32 = self.chain(stone).map(|at| owners[usize::from(at)]).sum();
        sum * self.stone(stone).sign() as f32 / self.chain_size(stone) as f32
    }

    /// Black's area less White's, with every stone alive.
    pub fn area_lead(&self) -> i32 {
        self.areas().iter().sum()
    }
}
