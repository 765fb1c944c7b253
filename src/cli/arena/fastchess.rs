//! Command lines that were written for fastchess, put into the words of `anyply match`.

use std::ffi::OsString;

use crate::io::output::complain;

const BOTH_COLOURS: &str = "every opening is played with both colours";
const RESUMING: &str = "--out FILE saves and resumes a match";
const NO_MEANING: &str = "it means nothing here";

/// Flags that are dropped with their values, and why.
const IGNORED: &[(&str, &[&str])] = &[
    (BOTH_COLOURS, &["noswap", "reverse"]),
    (RESUMING, &["config", "autosaveinterval"]),
    ("--game names the game", &["variant"]),
    (
        "the report has one form, and --json",
        &[
            "output",
            "report",
            "scoreinterval",
            "show-latency",
            "testEnv",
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
    "append",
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

/// One flag with its values.
fn translate(words: &[OsString]) -> Vec<OsString> {
    let (flag, values) = (words[0].to_string_lossy(), &words[1..]);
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
        "pgnout" | "log" => values.retain(|word| {
            let text = word.to_string_lossy();
            let is_foreign = text
                .split_once('=')
                .is_some_and(|(key, _)| FILE_KEYS.contains(&key));
            if is_foreign {
                note_ignored(&[words[0].clone(), word.clone()], NO_MEANING);
            }
            !is_foreign
        }),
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
