//! The Elo of the skill levels 0, 5, 10, 15 and 20 in each game, as `scripts/measure-levels.py` prints them.

use crate::engine::Ratings;

const RATINGS: [(&str, [u32; 5]); 7] = [
    ("connect4", [800, 1040, 1270, 1510, 1630]),
    ("quoridor", [800, 1000, 1440, 1860, 2180]),
    ("quoridor8", [800, 970, 1290, 1800, 2090]),
    ("hexreversi", [800, 1110, 1590, 2040, 2330]),
    ("othello", [800, 1160, 1920, 2390, 2690]),
    ("go", [800, 1490, 2180, 2630, 2800]),
    ("mazerace", [800, 850, 870, 900, 930]),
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
