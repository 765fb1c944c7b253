//! Recognises unsupported file formats, so that the error can name them.

use anyhow::{Result, bail};

use super::{items, lossy_text_of};

/// A format is recognised from at most this many of a file's first bytes.
const HEAD_BYTES: usize = 4096;
pub const CELL_LIST: &str = "a Connect Four board as a list of cells, as in the UCI data set, which is not read; give its moves or its fen";

/// Refuses a file that is no text in any encoding.
pub fn refuse_binary(bytes: &[u8]) -> Result<()> {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    let controls = head
        .iter()
        .filter(|byte| matches!(byte, 1..=8 | 14..=25))
        .count();
    let is_utf8 = str::from_utf8(head)
        .err()
        .is_none_or(|error| error.error_len().is_none());
    // A record that we have saved must open again, whatever its comments hold.
    let is_record =
        is_utf8 && (head.starts_with(b"[") || head.contains(&b'(') && head.contains(&b';'));
    match infer::get(head).filter(|kind| kind.matcher_type() != infer::MatcherType::Text) {
        _ if head.starts_with(b"\xff\xfe") || head.starts_with(b"\xfe\xff") => Ok(()),
        Some(kind) if !is_utf8 || controls > 0 => bail!(
            "this is a .{} file ({}), a kind of file that is not read",
            kind.extension(),
            kind.mime_type()
        ),
        _ if !is_record && controls > 2 && (head.contains(&0) || controls * 4 > head.len()) => {
            bail!("this is binary data, of a kind that is not read here")
        }
        _ => Ok(()),
    }
}

/// Whether a line lists each cell of a board as `x`, `o` or `b` for blank.
pub fn is_cell_list(line: &str) -> bool {
    let cells = Vec::from_iter(items(line).take_while(|item| ["x", "o", "b"].contains(item)));
    cells.len() == 42 && cells.contains(&"x")
}

/// Refuses unsupported record formats, which would otherwise be misread as a list of moves.
pub fn refuse_foreign_record(bytes: &[u8]) -> Result<()> {
    let head = lossy_text_of(&bytes[..bytes.len().min(HEAD_BYTES)]);
    let head = head.trim_start();
    let is_ngf = head
        .lines()
        .any(|line| line.starts_with("PMAB") && line.trim_end().len() == 9);
    let format = match head {
        _ if head.starts_with("\\HS") => "Tygem's GIB",
        _ if head.starts_with("[Header]") => "PandaNet's UGF",
        _ if is_ngf => "WBaduk's NGF",
        _ if head.starts_with("<?xml")
            || head
                .get(..9)
                .is_some_and(|start| start.eq_ignore_ascii_case("<!doctype"))
            || head.starts_with("<html") =>
        {
            "XML or HTML"
        }
        _ if head
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"') && rest.contains("\":")) =>
        {
            "JSON"
        }
        _ if is_cell_list(head) => bail!("this is {CELL_LIST}"),
        _ => return Ok(()),
    };
    bail!("this is {format}, a format that is not read; convert it to SGF or PGN")
}
