//! From the bytes of an SGF file to its text. Each game names its own encoding, in `CA`.

use encoding_rs::{Encoding, UTF_8};

use super::read::{charset, next_root};
use crate::io::input::{self, guess_encoding};

/// The text, in which U+FFFD stands for a bad byte, and a note for each encoding that was guessed.
/// Decoding comes before parsing, since in some encodings a letter's second byte may be `]` or `\`.
pub fn decode(bytes: Vec<u8>) -> (String, Vec<String>) {
    // Valid UTF-8 overrules `CA`, which editors leave unchanged. ESC may mean ISO-2022-JP instead.
    let bytes = match String::from_utf8(bytes) {
        Ok(text) if !text.contains('\x1b') => return (with_line_feeds(text), Vec::new()),
        Ok(text) => text.into_bytes(),
        Err(error) => error.into_bytes(),
    };
    if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
        return (
            with_line_feeds(encoding.decode(&bytes).0.into_owned()),
            Vec::new(),
        );
    }
    let games = games(&bytes);
    // One game may have too little text for a guess, so all games without `CA` share one.
    let unlabelled = Vec::from_iter(
        games
            .iter()
            .copied()
            .filter(|game| named_encoding(game).is_none()),
    )
    .concat();
    let guess = guess_encoding(&unlabelled);
    let decoded = games.iter().map(|&game| {
        let encoding = named_encoding(game).unwrap_or(guess);
        encoding.decode_without_bom_handling(game).0
    });
    let note = format!(
        "The file does not name the encoding of its text, which is read as {}.",
        guess.name()
    );
    (
        with_line_feeds(decoded.collect()),
        Vec::from_iter((guess != UTF_8).then_some(note)),
    )
}

/// The encoding in `CA`. A label readable as ASCII cannot be in UTF-16, so that is taken as UTF-8.
fn named_encoding(game: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(charset(game)?).map(Encoding::output_encoding)
}

/// The file, cut before each root node. Any text before the first goes with that game.
fn games(bytes: &[u8]) -> Vec<&[u8]> {
    let ascii = String::from_iter(bytes.iter().map(|&byte| {
        if byte.is_ascii() {
            char::from(byte)
        } else {
            '?'
        }
    }));
    let mut games = Vec::new();
    let mut start = 0;
    let mut root = next_root(&ascii, 0);
    while start < bytes.len() {
        root = next_root(&ascii, (root + 1).min(bytes.len()));
        games.push(&bytes[start..root]);
        start = root;
    }
    games
}

/// SGF also takes LF CR for one line break.
fn with_line_feeds(text: String) -> String {
    match text.contains('\r') {
        true => input::tidied(text.replace("\r\n", "\n").replace("\n\r", "\n")),
        false => input::tidied(text),
    }
}
