//! Command lines that were written for fastchess or cutechess-cli, put into the words of `anyply match`.

use std::ffi::OsString;

use crate::io::output::complain;

const BOTH_COLOURS: &str = "every opening is played with both colours";
const RESUMING: &str = "--out FILE saves and resumes a match";
const LOGGING: &str = "--log FILE has all that the engines read and write";
const NO_MEANING: &str = "it means nothing here";

/// Flags that are dropped with their values, and why.
const IGNORED: &[(&str, &[&str])] = &[
    (BOTH_COLOURS, &["noswap", "reverse"]),
    (RESUMING, &["config", "autosaveinterval"]),
    (LOGGING, &["debug"]),
    ("--game names the game", &["variant"]),
    (
        "the report has one form, and --json",
        &[
            "output",
            "report",
            "scoreinterval",
            "show-latency",
            "testEnv",
            "outcomeinterval",
            "resultformat",
        ],
    ),
    (
        "the key timeout= sets how long an engine may be silent",
        &["startup-ms", "ucinewgame-ms", "ping-ms"],
    ),
    (
        NO_MEANING,
        &[
            "crc32",
            "force-concurrency",
            "tb",
            "tbpieces",
            "tbignore50",
            "tbadjudicate",
            "epdout",
            "wait",
            "use-affinity",
            "strict",
            "check-mate-pvs",
        ],
    ),
];
/// What may follow `-pgnout` and `-log` beside the file.
const FILE_KEYS: &[&str] = &[
    "notation",
    "nodes",
    "seldepth",
    "nps",
    "hashfull",
    "tbhits",
    "timeleft",
    "latency",
    "pv",
    "min",
    "match_line",
    "level",
    "compress",
    "realtime",
    "engine",
];
const QUICK: &str = "--each tc=10+0.1 --rounds 25000";

fn is_flag(word: &OsString) -> bool {
    matches!(word.as_encoded_bytes(), [b'-', b'-' | b'a'..=b'z', ..])
}

fn note_ignored(words: &[OsString], why: &str) {
    let words = Vec::from_iter(words.iter().map(|word| word.to_string_lossy()));
    complain(&format!("note: {} is ignored: {why}", words.join(" ")));
}

/// Drops the `values` of a flag that are `foreign`, each with a note.
fn drop_foreign(flag: &OsString, values: &mut Vec<OsString>, foreign: impl Fn(&str) -> bool) {
    for word in values.extract_if(.., |word| foreign(&word.to_string_lossy())) {
        note_ignored(&[flag.clone(), word], NO_MEANING);
    }
}

fn has_key(word: &str, keys: &[&str]) -> bool {
    word.split_once('=')
        .is_some_and(|(key, _)| keys.contains(&key))
}

/// `-pgnout` or `-log` with its values.
fn translate_file(name: &str, words: &[OsString]) -> Vec<OsString> {
    let mut values = words[1..].to_vec();
    let is_fresh = values.iter().any(|word| word == "append=false");
    values.retain(|word| word != "append=false" && word != "append=true");
    drop_foreign(&words[0], &mut values, |word| has_key(word, FILE_KEYS));
    // cutechess-cli has these after the file.
    let mut styles = values.split_off(values.len().min(1));
    drop_foreign(&words[0], &mut styles, |word| ["min", "fi"].contains(&word));
    if values.is_empty() && name == "log" {
        note_ignored(words, LOGGING);
        return Vec::new();
    }
    if values.is_empty() {
        let now = jiff::Timestamp::now().strftime("%Y%m%d_%H%M%S");
        let file = format!("anyply_{now}.pgn");
        complain(&format!("note: the records go to {file}"));
        values.push(file.into());
    }
    let fresh = is_fresh.then(|| format!("--fresh-{name}").into());
    let flag = OsString::from(format!("--{name}"));
    Vec::from_iter([flag].into_iter().chain(values).chain(styles).chain(fresh))
}

/// Joins the words `arg=`, with which cutechess-cli gives each argument, into one `args=`.
fn join_arguments(values: &mut Vec<OsString>) {
    let is_argument = |word: &mut OsString| word.as_encoded_bytes().starts_with(b"arg=");
    let value = |word: OsString| word.to_string_lossy()["arg=".len()..].to_owned();
    let arguments = Vec::from_iter(values.extract_if(.., is_argument).map(value));
    if !arguments.is_empty() {
        // Only a NUL cannot be quoted, and no argument of a process has one.
        let joined = shlex::try_join(arguments.iter().map(String::as_str)).unwrap_or_default();
        values.push(format!("args={joined}").into());
    }
}

/// One flag with its values.
fn translate(words: &[OsString]) -> Vec<OsString> {
    let flag = words[0].to_string_lossy();
    let values = &words[1..];
    let name = flag.trim_start_matches('-');
    if !is_flag(&words[0]) || name.len() < 2 {
        return words.to_vec();
    }
    if let Some((why, _)) = IGNORED.iter().find(|(_, names)| names.contains(&name)) {
        note_ignored(words, why);
        return Vec::new();
    }
    let mut values = values.to_vec();
    match name {
        "games" if values == ["1"] => {
            note_ignored(words, BOTH_COLOURS);
            return Vec::new();
        }
        "repeat" if !values.is_empty() => {
            note_ignored(words, BOTH_COLOURS);
            return Vec::new();
        }
        "pgnout" | "log" => return translate_file(name, words),
        "engine" | "each" => {
            join_arguments(&mut values);
            let is_foreign = |word: &str| word == "trust" || has_key(word, &["stderr"]);
            drop_foreign(&words[0], &mut values, is_foreign);
        }
        "openings" => drop_foreign(&words[0], &mut values, |word| has_key(word, &["policy"])),
        "quick" => {
            let expand = |word: OsString| match word.to_string_lossy().strip_prefix("book=") {
                Some(book) => vec![
                    "--openings".into(),
                    format!("file={book}").into(),
                    "order=random".into(),
                ],
                None => vec!["--engine".into(), word.clone()],
            };
            return values
                .into_iter()
                .flat_map(expand)
                .chain(QUICK.split(' ').map(OsString::from))
                .collect();
        }
        _ => {}
    }
    let flag = match flag.starts_with("--") {
        true => words[0].clone(),
        false => OsString::from_iter(["-".as_ref(), words[0].as_os_str()]),
    };
    [vec![flag], values].concat()
}

/// The program's arguments, in which those of `match` may be fastchess's.
pub fn respell(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_game = |word: &OsString| word.to_string_lossy().starts_with("--game");
    let before = arguments.iter().position(|word| word == "match");
    let Some(start) = before.filter(|&at| at == 1 || (at <= 3 && at > 1 && is_game(&arguments[1])))
    else {
        return arguments;
    };
    let words = arguments.split_off(start + 1);
    match words.first().and_then(|word| word.to_str()) {
        Some("--compliance" | "-compliance") => {
            arguments[start] = "check".into();
            arguments.push("--".into());
            arguments.extend_from_slice(&words[1..]);
        }
        Some("--version" | "-version") => arguments[start] = "--version".into(),
        _ => arguments.extend(words.chunk_by(|_, next| !is_flag(next)).flat_map(translate)),
    }
    arguments
}
