//! The Elo of the skill levels 0, 5, 10, 15 and 20 in each game, as `scripts/measure-levels.py` prints them.

use crate::engine::Ratings;

const RATINGS: [(&str, [u32; 5]); 7] = [
    ("connect4", [800, 1040, 1300, 1450, 1610]),
    ("quoridor", [800, 1090, 1470, 1980, 2130]),
    ("quoridor8", [800, 980, 1450, 1790, 1920]),
    ("hexreversi", [800, 1160, 1630, 2010, 2390]),
    ("othello", [800, 1180, 1630, 1940, 2320]),
    ("go", [800, 1440, 1880, 2160, 2400]),
    ("mazerace", [800, 840, 950, 1030, 1160]),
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
