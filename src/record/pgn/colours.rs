//! Whom `White`, `Black` and `1-0` stand for.

use std::cmp::Ordering;

use super::{END, VERSION_TAG, result_named, result_text};
use crate::engine::Engine;
use crate::game::{Outcome, Side};
use crate::record::Node;

/// By default `White` is the first player, and `1-0` is a win for that player.
#[derive(Clone, Copy, Debug, Default)]
pub struct Colours {
    /// Whether the first player has the black pieces.
    black_begins: bool,
    /// Version 1 called the first player `White` in every game.
    is_version_1: bool,
    /// Whether `1-0` is a win for the second player.
    is_result_reversed: bool,
}

/// Black's and White's discs, in a result such as `33-31`.
pub fn disc_counts(text: &str) -> Option<[u16; 2]> {
    let (black, white) = text
        .split_once('-')
        .filter(|_| result_named(text).is_none())?;
    Some([black.trim().parse().ok()?, white.trim().parse().ok()?])
}

impl Colours {
    /// As new records have them: true colours, and `1-0` for a win of `White`, as rating tools expect.
    pub fn of_game(engine: &dyn Engine) -> Self {
        let black_begins = engine.side_names()[0] == "Black";
        Self {
            black_begins,
            is_version_1: false,
            is_result_reversed: black_begins,
        }
    }

    pub(super) fn of_record(root: &Node, engine: &dyn Engine) -> Self {
        let mut colours = Self::of_game(engine);
        match root.value(VERSION_TAG).as_deref() {
            Some("1") => (colours.is_version_1, colours.is_result_reversed) = (true, false),
            Some(_) => {}
            // Chess tools and Othello sites agree that `1-0` is for the player who is named first.
            None => {
                let [white, black] = ["White", "Black"].map(|tag| root.place_of(tag));
                colours.is_result_reversed &=
                    white.is_some_and(|white| black.is_none_or(|black| white < black));
            }
        }
        colours
    }

    /// Whether the tags name the opposite colours.
    #[cfg(feature = "gui")]
    pub(in crate::record) fn are_swapped(self) -> bool {
        self.black_begins && self.is_version_1
    }

    /// Turns the first and the second player's things into `White`'s and `Black`'s, or back.
    pub fn white_first<T>(self, mut pair: [T; 2]) -> [T; 2] {
        if self.black_begins && !self.is_version_1 {
            pair.reverse();
        }
        pair
    }

    /// The tags of the first and the second player.
    pub fn tags(self) -> [&'static str; 2] {
        self.white_first(["White", "Black"])
    }

    fn reversed(self, result: Option<Outcome>) -> Option<Outcome> {
        match result {
            Some(Outcome::Win(side)) if self.is_result_reversed => Some(Outcome::Win(side.other())),
            other => other,
        }
    }

    pub fn result_text(self, result: Option<Outcome>) -> &'static str {
        result_text(self.reversed(result))
    }

    pub(in crate::record) fn result(self, root: &Node) -> Option<Outcome> {
        let read = |text: String| match disc_counts(&text).map(|[black, white]| black.cmp(&white)) {
            Some(Ordering::Equal) => Some(Outcome::Draw),
            Some(order) => Some(Outcome::from_lead(Side::First, order)),
            None => self.reversed(result_named(&text)),
        };
        [END, "Result"]
            .into_iter()
            .find_map(|name| read(root.value(name)?))
    }

    pub(in crate::record) fn set_result(self, root: &mut Node, result: Option<Outcome>) {
        for name in ["Result", END] {
            root.set(name, [self.result_text(result)]);
        }
    }
}
