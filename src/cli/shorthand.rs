//! What people type before they have read the manual: a game in place of a file, or a bare fen.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::error::{ContextKind, ErrorKind};

use crate::game::Spec;
use crate::games;

/// No board's picture is shorter.
const SHORTEST_PICTURE: usize = 16;

/// Whether an operand names a file or stdin, which then wins over any other meaning.
pub fn is_file(word: &Path) -> bool {
    word == "-" || word.symlink_metadata().is_ok_and(|_| !word.is_dir())
}

/// The game that a word begins with the name of.
fn spec_in(word: &str) -> Option<Result<Spec>> {
    let name = word.split(':').next()?;
    let usual = games::usual();
    let spec = games::titled(name, &usual).ok()?;
    games::find(&spec).ok()?;
    Some(format!("{}{}", spec.name(), &word[name.len()..]).parse())
}

/// The game that an operand names, if it does. `given` is that of `--game`.
pub fn game_in(word: &Path, given: Option<&Spec>) -> Result<Option<Spec>> {
    let named = word.to_str().filter(|_| !is_file(word)).and_then(spec_in);
    let named = named.transpose()?;
    if let Some((named, given)) = named.as_ref().zip(given) {
        ensure!(named == given, "name one game, not {named} and {given}");
    }
    Ok(named)
}

/// The game to use, which the first operand may name, and the other operands.
pub fn game_and_operands<'a>(
    operands: &'a [PathBuf],
    given: Option<&Spec>,
) -> Result<(Spec, &'a [PathBuf])> {
    let named = match operands.first() {
        Some(word) => game_in(word, given)?,
        None => None,
    };
    let others = &operands[usize::from(named.is_some())..];
    Ok((
        named.or(given.cloned()).unwrap_or_else(games::usual),
        others,
    ))
}

/// Puts a space before a fen that begins with `-`, so that it is not taken for a flag.
pub fn shield_fen(word: OsString) -> OsString {
    let text = word.to_str().unwrap_or_default();
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    let is_fen = first.starts_with('-')
        && first.chars().all(|letter| "-.*/xXoO".contains(letter))
        && (!rest.is_empty() || first.len() >= SHORTEST_PICTURE);
    match is_fen && !is_file(word.as_ref()) {
        true => format!(" {text}").into(),
        false => word,
    }
}

/// Turns the complaint about a game in place of a command into what to type.
pub fn advise(error: clap::Error) -> clap::Error {
    let word = error.get(ContextKind::InvalidSubcommand);
    let Some(Ok(spec)) = word.and_then(|word| spec_in(&word.to_string())) else {
        return error;
    };
    let mut ways = vec![(format!("play {spec}"), "to play in the terminal")];
    if cfg!(feature = "gui") {
        ways.push((format!("gui --game {spec}"), "to play in the browser"));
    }
    ways.push((format!("--game {spec}"), "to speak UCI or UGI"));
    let width = ways.iter().map(|(words, _)| words.len()).max().unwrap_or(0);
    let line = |(words, purpose)| format!("  anyply {words:<width$}   {purpose}\n");
    let ways = String::from_iter(ways.into_iter().map(line));
    let advice = format!("{} is a game, not a command. Type\n{ways}", spec.name());
    clap::Error::raw(ErrorKind::InvalidSubcommand, advice)
}
