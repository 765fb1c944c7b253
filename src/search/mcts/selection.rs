//! The rules that choose which child a simulation goes on with.

use super::Value;
use super::tree::Node;
use crate::search::{Tunable, tunables};

// All are in thousandths.
tunables! {
    /// About 1/√2, which the analysis of UCT has for results from 0 to 1.
    UCT_EXPLORATION = ("UctExploration", 700, 3000);
    PUCT_EXPLORATION = ("PuctExploration", 600, 3000);
    /// What each factor of e in the visits adds to that, in a long search.
    PUCT_GROWTH = ("PuctGrowth", 200, 1000);
    /// How much worse than its parent an untried move is taken to be (first-play urgency).
    FIRST_PLAY_REDUCTION = ("FirstPlayReduction", 120, 1000);
    /// The most that points can add to the winning chances, or take from them.
    SCORE_UTILITY = ("ScoreUtility", 180, 500);
    /// How much worse a pending visit is taken to be than the others, in PUCT.
    VIRTUAL_LOSS = ("VirtualLoss", 250, 2000);
    /// How far one visit's value may be off, for the lower confidence bound.
    VISIT_NOISE = ("VisitNoise", 250, 1000);
}

#[inline(always)]
fn fraction(thousandths: &Tunable) -> f32 {
    thousandths.get() as f32 / 1000.0
}

/// What a rule knows of the parent, for the side that is to choose.
#[derive(Clone, Copy)]
pub struct Parent {
    pub visits: u32,
    pub value: Value,
    /// That side's lead at the root, from which points are counted.
    pub root_lead: f32,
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
        let exploration = fraction(&UCT_EXPLORATION);
        let log_visits = (parent.visits.max(1) as f32).ln();
        let bound = |child: Node<'_>| {
            // Virtual loss: a pending visit counts as lost, which sends other threads elsewhere.
            let visits = child.visits() as f32;
            let chances = child.value().chances * (1.0 - child.pending() as f32 / visits);
            chances + exploration * (log_visits / visits).sqrt()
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
    /// A value's winning chances, with a bonus for the points that it gains over `root_lead`.
    #[inline(always)]
    pub fn utility(self, root_lead: f32) -> impl Fn(Value) -> f32 {
        let weight = fraction(&SCORE_UTILITY);
        move |value| {
            let gain = value.lead - root_lead;
            value.chances + weight * gain / (self.large_gain + gain.abs())
        }
    }
}

/// The standard deviation of the result, scaled to 1 in an even game. It stops at a quarter,
/// since in a settled game the points still differ.
#[inline(always)]
fn volatility(Value { chances, .. }: Value) -> f32 {
    (4.0 * chances * (1.0 - chances)).max(1.0 / 16.0).sqrt()
}

/// How far the value of a move with so many visits may be too high.
pub fn doubt(parent: Value, visits: u32) -> f32 {
    fraction(&VISIT_NOISE) * volatility(parent) / (visits.max(1) as f32).sqrt()
}

impl Selection for Puct {
    #[inline(always)]
    fn select<'a>(
        self,
        parent: Parent,
        children: impl Iterator<Item = Node<'a>> + Clone,
    ) -> Option<Node<'a>> {
        let visits = parent.visits.max(1) as f32;
        let volatility = volatility(parent.value);
        let growth = fraction(&PUCT_GROWTH) * (visits / 500.0).ln_1p();
        let exploration = (fraction(&PUCT_EXPLORATION) + growth) * volatility * visits.sqrt();
        let tried = children.clone().filter(|child| child.visits() > 0);
        let reduction =
            fraction(&FIRST_PLAY_REDUCTION) * tried.map(Node::prior).sum::<f32>().sqrt();
        let utility = self.utility(parent.root_lead);
        let untried = utility(parent.value) - volatility * reduction;
        let virtual_loss = fraction(&VIRTUAL_LOSS) * volatility;
        highest(children.map(|child| {
            let utility = match (child.visits(), child.pending()) {
                (0, _) => untried,
                // To evaluate the same leaf twice would teach nothing.
                (visits, pending) if visits <= pending => untried - 1.0,
                (visits, pending) => {
                    utility(child.value()) - virtual_loss * pending as f32 / visits as f32
                }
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
        self.utility(root.root_lead)(child.value()) - doubt(root.value, child.visits())
    }
}
