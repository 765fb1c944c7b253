//! Unconditional life (Benson, "Life in the game of Go", 1976), and the ground that it settles.

use super::set::{Component, Links, Set};

/// A board or a part of one, as one side sees it.
#[derive(Clone, Copy)]
pub struct SideView<'a, const N: usize> {
    pub links: &'a Links<N>,
    pub own: Set<N>,
    pub enemy: Set<N>,
    pub empty: Set<N>,
    /// In a part of a board, the points next to this side's safe stones outside it.
    pub by_own_wall: Set<N>,
    pub by_enemy_wall: Set<N>,
}

impl<const N: usize> SideView<'_, N> {
    /// The stones that cannot be captured even if their owner always passes.
    pub fn pass_alive_stones(&self) -> Set<N> {
        let walled = self.links.flood(self.own & self.by_own_wall, self.own);
        let loose = self.own - walled.points;
        // A region can be an eye only if all its empty points are liberties of one chain.
        let liberties = self.links.around(loose) & self.empty;
        let spoilers = self.by_enemy_wall | (self.empty - liberties);
        let regions = self.links.components(liberties, self.enemy | self.empty);
        let mut eyes = Vec::from_iter(regions.filter(|region| !region.points.meets(spoilers)));

        let mut alive = loose;
        while eyes.len() >= 2 {
            let has_two_eyes = |chain: &Component<N>| {
                let is_vital =
                    |eye: &&Component<N>| ((eye.points & self.empty) - chain.border).is_empty();
                eyes.iter().filter(is_vital).nth(1).is_some()
            };
            let survivors = (self.links.components(alive, alive).filter(has_two_eyes))
                .map(|chain| chain.points)
                .collect::<Set<N>>();
            if survivors == alive {
                return walled.points | alive;
            }
            alive = survivors;
            eyes.retain(|eye| !eye.border.meets(loose - alive));
        }
        walled.points
    }

    /// The regions that contain `seeds` and that the `pass_alive` stones enclose so tightly that the
    /// enemy has no room for two eyes in them. Any enemy stones there are dead.
    pub fn territory(&self, pass_alive: Set<N>, seeds: Set<N>) -> Set<N> {
        let beside = self.links.around(pass_alive) | self.by_own_wall;
        let others = (self.own | self.enemy | self.empty) - pass_alive;
        let is_settled = |region: &Set<N>| {
            let possible_eyes = *region - beside - self.enemy;
            region.meets(beside) && !region.meets(self.by_enemy_wall) && possible_eyes.len() < 2
        };
        let regions = self.links.components(seeds, others);
        (regions.map(|region| region.points).filter(is_settled)).collect()
    }
}
