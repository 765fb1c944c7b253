//! Reads all user text, from files and pipes, whatever line ends and byte-order marks it has.

mod kinds;
mod lines;

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

pub use kinds::{CELL_LIST, is_cell_list, refuse_binary, refuse_foreign_record};
pub use lines::{Lines, MAX_LINE_BYTES, Unreadable};

const MAX_FILE_BYTES: usize = 256 << 20;
/// Files joined by `cat` keep their byte-order marks, so one may occur anywhere.
const BYTE_ORDER_MARK: char = '\u{feff}';
const HOLDS_NUL: &str =
    "holds a NUL byte; save the text as UTF-8, or as UTF-16 with a byte-order mark";

type Source = Box<dyn BufRead + Send>;

/// Opens a file, or stdin for no path or `-`.
pub fn open(path: Option<&Path>) -> Result<Source> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return Ok(Box::new(BufReader::new(io::stdin())));
    };
    ensure!(
        !path.is_dir(),
        "cannot read {}: it is a directory",
        path.display()
    );
    #[cfg(not(web))]
    let file = std::fs::File::open(path);
    #[cfg(web)]
    let file = crate::platform::host::read(&path.to_string_lossy(), false).map(io::Cursor::new);
    let file = file.with_context(|| format!("cannot read {}", path.display()))?;
    super::guard::note_input(path);
    Ok(Box::new(BufReader::new(file)))
}

/// A whole file as it is, for formats that declare their own encoding.
pub fn read_bytes(path: Option<&Path>) -> Result<Vec<u8>> {
    let most = MAX_FILE_BYTES as u64;
    let too_large = || format!("the file is over the limit of {} MiB", most >> 20);
    let length = path
        .and_then(|path| path.metadata().ok())
        .map_or(0, |file| file.len());
    ensure!(length <= most, too_large());
    let mut bytes = Vec::with_capacity(length as usize);
    open(path)?.take(most + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_FILE_BYTES, too_large());
    Ok(bytes)
}

/// A whole file, as `text_of` gives it.
pub fn read_text(path: Option<&Path>) -> Result<String> {
    text_of(read_bytes(path)?)
}

/// Whether a file starts with a UTF-16 byte-order mark. The bytes FE and FF never occur in UTF-8.
pub fn is_utf16(start: &[u8]) -> bool {
    matches!(start, [0xfe | 0xff, ..])
}

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and applies `tidied`.
pub fn text_of(bytes: Vec<u8>) -> Result<String> {
    refuse_binary(&bytes)?;
    let decoded = match Encoding::for_bom(&bytes) {
        Some((encoding, _)) if encoding != UTF_8 => Ok(encoding.decode(&bytes).0.into_owned()),
        _ => String::from_utf8(bytes),
    };
    let text = match decoded {
        Ok(text) => tidied(text),
        Err(error) => {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = line_after(&tidied(String::from_utf8_lossy(valid).into_owned()));
            bail!("line {line} is not UTF-8 text; save the file as UTF-8 or UTF-16");
        }
    };
    match text.split_once('\0') {
        Some((before, _)) => bail!("line {} {HOLDS_NUL}", line_after(before)),
        None => Ok(text),
    }
}

/// Any bytes as text, for telling formats apart. A byte-order mark overrules UTF-8.
pub fn lossy_text_of(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// The likeliest encoding of text that names none.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Allow);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Converts line ends to `\n` and removes byte-order marks.
pub fn tidied(mut text: String) -> String {
    if text.contains(BYTE_ORDER_MARK) {
        text = text.replace(BYTE_ORDER_MARK, "");
    }
    if text.contains('\r') {
        // In two steps, so that no more than two copies are held at a time.
        text = text.replace("\r\n", "\n");
        text = text.replace('\r', "\n");
    }
    text
}

/// The 1-based number of the line on which `before` ends.
fn line_after(before: &str) -> usize {
    before.split('\n').count()
}

/// A line up to its comment, which is a word that starts with `#` and all after it.
pub fn without_comment(line: &str) -> &str {
    let mut fronts = line.match_indices('#').map(|(at, _)| &line[..at]);
    let front = fronts.find(|front| front.chars().next_back().is_none_or(char::is_whitespace));
    front.unwrap_or(line).trim_end()
}

pub fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || letter == ','
}

/// The items of a list, between spaces or commas.
pub fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(is_separator).filter(|item| !item.is_empty())
}

/// Whether this looks like a word of a title. No move on a built-in board does.
pub fn is_word(item: &str) -> bool {
    let letters = item.trim_end_matches(|letter: char| letter.is_ascii_punctuation());
    letters.chars().count() > 2
        && letters.chars().all(char::is_alphabetic)
        && !["pass", "startpos", "position", "moves", "fen"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(letters))
}

/// Adds a hint about `#` to the error if `line` may be a title.
pub fn with_title_hint(error: Error, line: &str) -> Error {
    if line.contains(is_separator) && items(line).take(3).any(is_word) {
        return anyhow!("{error:#}; a title or a comment needs # before it");
    }
    error
}

/// A user's token for an error message: quoted, on one line, and not too long.
pub fn quoted(token: &str) -> String {
    const SHOWN: usize = 80;
    let mut shown = String::new();
    for letter in token.chars().take(SHOWN) {
        if letter.is_control() {
            shown.extend(letter.escape_default());
        } else {
            shown.push(letter);
        }
    }
    let ellipsis = if token.chars().nth(SHOWN).is_some() {
        "..."
    } else {
        ""
    };
    format!("'{shown}{ellipsis}'")
}
