//! WTHOR, the French Othello federation's format for tournament games, turned into PGN-style text.

use std::path::Path;

use anyhow::Result;

use super::pgn::{self, FAULT_TAG};
use crate::game::Side;
use crate::io::input;

const HEADER_BYTES: usize = 16;
/// The tournament, the two players and two scores.
const GAME_HEAD_BYTES: usize = 8;

/// The format has no signature, but its header holds a date, a zero and the size of the board.
pub fn is_in(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [
            19..=21,
            0..=99,
            0..=12,
            0..=31,
            _,
            _,
            _,
            0,
            0,
            0,
            _,
            _,
            0 | 8 | 10,
            0,
            _,
            _,
            ..
        ]
    )
}

/// The entries of the list of players or tournaments, if it lies beside the games.
fn names(games: Option<&Path>, file: &str, width: usize) -> Result<Vec<String>> {
    let folder = games
        .and_then(Path::parent)
        .map(|folder| Path::new(".").join(folder));
    let mut entries = (folder.and_then(|folder| folder.read_dir().ok()).into_iter())
        .flatten()
        .flatten();
    let Some(entry) = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(file)) else {
        return Ok(Vec::new());
    };
    let bytes = input::read_bytes(Some(&entry.path()))?;
    let name = |entry: &[u8]| {
        let text = entry.split(|&byte| byte == 0).next().unwrap_or_default();
        encoding_rs::WINDOWS_1252.decode(text).0.trim().to_owned()
    };
    Ok(bytes
        .get(HEADER_BYTES..)
        .unwrap_or_default()
        .chunks(width)
        .map(name)
        .collect())
}

/// `bytes` are such that `is_in` holds.
pub fn to_pgn(bytes: &[u8], path: Option<&Path>) -> Result<String> {
    let players = names(path, "WTHOR.JOU", 20)?;
    let events = names(path, "WTHOR.TRN", 26)?;
    let number =
        |bytes: &[u8], at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    // A move is its rank times the stride, plus its file.
    let (spec, cells, stride) = match bytes[12] {
        10 => ("othello:size=10", 100, 12),
        _ => ("othello", 64, 10),
    };
    let games = bytes[HEADER_BYTES..].chunks_exact(GAME_HEAD_BYTES + usize::from(cells) - 4);
    let declared = number(bytes, 4) + (number(bytes, 6) << 16);
    let whole = games.len();
    let breaks_off = whole < declared || !games.remainder().is_empty();
    let mut text = String::new();
    for game in games {
        let name = |names: &[String], at, kind| {
            (names.get(number(game, at)).cloned())
                .unwrap_or_else(|| format!("{kind} {}", number(game, at)))
        };
        let score = |black: u8| format!("{black}-{}", u8::saturating_sub(cells, black));
        let tags = [
            ("Event", name(&events, 0, "Tournament")),
            ("Date", number(bytes, 10).to_string()),
            ("Black", name(&players, 2, "Player")),
            ("White", name(&players, 4, "Player")),
            ("Result", score(game[6])),
            ("TheoreticalResult", score(game[7])),
            ("Game", spec.to_owned()),
        ];
        let cell = |&code: &u8| {
            (
                format!("{}{}", char::from(b'a' - 1 + code % stride), code / stride),
                String::new(),
            )
        };
        let moves = Vec::from_iter(
            game[GAME_HEAD_BYTES..]
                .iter()
                .filter(|&&code| code != 0)
                .map(cell),
        );
        text += &pgn::converted(tags, &moves, Side::First);
    }
    if breaks_off {
        let fault = format!("the file breaks off after {whole} of its {declared} games");
        text += &pgn::converted([(FAULT_TAG, fault)], &[], Side::First);
    }
    Ok(text)
}
