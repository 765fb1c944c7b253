//! The rules that choose which child a simulation goes on with.

use super::Value;
use super::tree::Node;

/// What a rule knows of the parent, for the side that is to choose.
#[derive(Clone, Copy)]
pub struct Parent {
    pub visits: u32,
    pub value: Value,
    /// That side's lead at the root, from which points are counted.
    pub par: f32,
}

pub trait Selection: Copy + Send + Sync {
    /// The child to visit; none only if there is none.
    fn select<'a>(
        self,
        parent: Parent,
        children: impl Iterator<Item = Node<'a>> + Clone,
    ) -> Option<Node<'a>>;

    /// Ranks a visited child of the root for play, where the most visited has `most` visits.
    fn merit(self, root: Parent, child: Node<'_>, most: u32) -> f32;
}

/// The first of the nodes that score highest.
#[inline(always)]
fn highest<'a>(nodes: impl Iterator<Item = (f32, Node<'a>)>) -> Option<Node<'a>> {
    let best = nodes.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.map(|(_, node)| node)
}

/// UCT (Kocsis and Szepesvári, 2006): each child once, and then by its upper confidence bound.
#[derive(Clone, Copy)]
pub struct Uct;

impl Selection for Uct {
    #[inline(always)]
    fn select<'a>(
        self,
        parent: Parent,
        children: impl Iterator<Item = Node<'a>> + Clone,
    ) -> Option<Node<'a>> {
        /// About 1/√2, which the paper's analysis has for results from 0 to 1.
        const EXPLORATION: f32 = 0.7;
        let log_visits = (parent.visits.max(1) as f32).ln();
        let bound = |child: Node<'_>| {
            child.value().chances + EXPLORATION * (log_visits / child.visits() as f32).sqrt()
        };
        (children.clone().find(|child| child.visits() == 0))
            .or_else(|| highest(children.map(|child| (bound(child), child))))
    }

    fn merit(self, _root: Parent, child: Node<'_>, _most: u32) -> f32 {
        child.visits() as f32 + child.value().chances / 2.0
    }
}

/// AlphaZero's PUCT (Silver and others, 2018). From KataGo come the utility of points, the first-play
/// urgency that falls as moves are tried, and exploration that shrinks once the result is settled.
#[derive(Clone, Copy)]
pub struct Puct {
    /// The gain in points that counts as large.
    pub large_gain: f32,
}

impl Puct {
    const EXPLORATION: f32 = 0.6;
    /// What each factor of e in the visits adds to that, in a long search.
    const EXPLORATION_GROWTH: f32 = 0.2;
    const FIRST_PLAY_REDUCTION: f32 = 0.12;
    /// The most that points can add to the winning chances, or take from them.
    const POINTS: f32 = 0.18;
    /// How far one visit's value may be off, for the lower confidence bound.
    const NOISE: f32 = 0.25;

    #[inline(always)]
    pub fn utility(self, value: Value, par: f32) -> f32 {
        let gain = value.lead - par;
        value.chances + Self::POINTS * gain / (self.large_gain + gain.abs())
    }

    /// From 1 in an even game down to a quarter in a settled one, where only points still differ.
    #[inline(always)]
    fn doubt(parent: Parent) -> f32 {
        let chances = parent.value.chances;
        (4.0 * chances * (1.0 - chances)).max(1.0 / 16.0).sqrt()
    }
}

impl Selection for Puct {
    #[inline(always)]
    fn select<'a>(
        self,
        parent: Parent,
        children: impl Iterator<Item = Node<'a>> + Clone,
    ) -> Option<Node<'a>> {
        let visits = parent.visits.max(1) as f32;
        let doubt = Self::doubt(parent);
        let growth = Self::EXPLORATION_GROWTH * (visits / 500.0).ln_1p();
        let exploration = (Self::EXPLORATION + growth) * doubt * visits.sqrt();
        let tried = children.clone().filter(|child| child.visits() > 0);
        let reduction = Self::FIRST_PLAY_REDUCTION * tried.map(Node::prior).sum::<f32>().sqrt();
        let untried = self.utility(parent.value, parent.par) - doubt * reduction;
        highest(children.map(|child| {
            let utility = match child.visits() {
                0 => untried,
                _ => self.utility(child.value(), parent.par),
            };
            let urgency = exploration * child.prior() / (1 + child.visits()) as f32;
            (utility + urgency, child)
        }))
    }

    /// Among the moves with many visits, a lower confidence bound decides, as in Leela Zero.
    fn merit(self, root: Parent, child: Node<'_>, most: u32) -> f32 {
        let visits = child.visits() as f32;
        let most = most as f32;
        if 5.0 * visits < most {
            return visits / most - 2.0;
        }
        self.utility(child.value(), root.par) - Self::NOISE * Self::doubt(root) / visits.sqrt()
    }
}
