//! The Elo of the skill levels 0, 5, 10, 15 and 20 in each game, as `scripts/measure-levels.py` prints them.

use crate::engine::Ratings;

const RATINGS: [(&str, [u32; 5]); 7] = [
    ("connect4", [800, 1040, 1270, 1510, 1630]),
    ("quoridor", [800, 1020, 1420, 2110, 2370]),
    ("quoridor8", [800, 1000, 1300, 1770, 2060]),
    ("hexreversi", [800, 1130, 1590, 2170, 2370]),
    ("othello", [800, 1180, 2030, 2950, 3320]),
    ("mazerace", [800, 850, 880, 910, 915]),
    ("go", [800, 1400, 2280, 2730, 3290]),
];

pub fn of(game: &str) -> Ratings {
    let known = RATINGS.iter().find(|(name, _)| *name == game);
    known.map_or_else(Ratings::default, |&(_, elo)| Ratings(elo))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_level_of_every_game_has_an_elo_of_its_own() {
        for entry in crate::games::all().filter(|entry| entry.players == 2) {
            let ratings = of(entry.name);
            assert_ne!(ratings, Ratings::default(), "{}", entry.name);
            for level in 0..=20 {
                assert_eq!(ratings.level(ratings.elo(level)), level, "{}", entry.name);
            }
            assert_eq!([0, 5000].map(|elo| ratings.level(elo)), [0, 20]);
        }
    }
}
