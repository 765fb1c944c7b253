//! What an engine's play depends on beyond its keys: its program, and the files that it is given.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::config::EngineConfig;
use super::launch;
use crate::io::provenance::{Digest, Provenance};

/// The name under which the executable is recorded.
pub const PROGRAM: &str = "the program";

/// These only run a script, which is then the program. Their builds differ from machine to machine.
const INTERPRETERS: &str = "bash bun dash deno dotnet env java julia lua luajit mono node nodejs perl \
    php py pypy python racket rscript ruby sh uv wine zsh";
/// What an interpreter adds to the name of a module or a class, as in `python -m bot`.
const MODULE_ENDINGS: [&str; 4] = [".py", "/__main__.py", ".class", ".js"];

/// By the engine's name.
pub type Programs = BTreeMap<String, Provenance>;

fn is_interpreter(cmd: &str) -> bool {
    let name = Path::new(cmd).file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    let name = name.trim_end_matches(".exe");
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    INTERPRETERS.split(' ').any(|known| known == name)
}

/// Whether a flag, an option or a file is a log, which the engine writes and so changes.
fn is_log(name: &str) -> bool {
    let name = Path::new(name).file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_lowercase();
    let mut words = name.split(|letter: char| !letter.is_alphabetic());
    words.any(|word| word == "log" || word.ends_with("logfile") || word == "debuglog")
}

/// The words of an engine's arguments and options that may be paths.
fn possible_paths(config: &EngineConfig) -> Vec<String> {
    let mut paths = Vec::new();
    let mut flag = String::new();
    for argument in &config.args {
        // A shell's `-c` takes a whole command line.
        let inner = shlex::split(argument).filter(|_| flag == "-c");
        for word in inner.unwrap_or_else(|| vec![argument.clone()]) {
            let (key, value) = word.split_once('=').unwrap_or((&flag, &word));
            paths.extend((!is_log(key)).then(|| value.to_owned()));
            flag = if word.starts_with('-') && !word.contains('=') {
                word
            } else {
                String::new()
            };
        }
    }
    let options = config.options.iter().filter(|(name, _)| !is_log(name));
    paths.extend(options.map(|(_, value)| value.clone()));
    paths.retain(|path| !is_log(path) && path.parse::<f64>().is_err());
    paths
}

/// The files that an engine is given, each with the word that names it.
pub fn given_files(config: &EngineConfig) -> Vec<(String, PathBuf)> {
    let dir = Path::new(config.dir.as_deref().unwrap_or("."));
    let endings = match config.cmd.as_deref().is_some_and(is_interpreter) {
        true => &MODULE_ENDINGS[..],
        false => &[],
    };
    let file = |word: String| {
        let paths = [""].iter().chain(endings);
        let mut paths = paths.map(|ending| dir.join(format!("{word}{ending}")));
        let path = paths.find(|path| path.is_file())?;
        Some((word, path))
    };
    (possible_paths(config).into_iter().filter_map(file)).collect()
}

/// Only contents and the files' own names count, so that the folder and the machine may change.
pub fn of(engines: &[EngineConfig]) -> Programs {
    let mut digests: HashMap<PathBuf, String> = HashMap::new();
    let mut digest = |path: PathBuf| {
        let read = |path: &PathBuf| {
            Digest::of_file(path).map_or("unreadable".to_owned(), |digest| digest.to_string())
        };
        digests.entry(path).or_insert_with_key(read).clone()
    };
    let mut provenance = |config: &EngineConfig| {
        let cmd = config.cmd.as_deref();
        let program = match launch::program_file(cmd, config.dir.as_deref()) {
            None => "missing".to_owned(),
            Some(_) if cmd.is_some_and(is_interpreter) => "an interpreter".to_owned(),
            Some(path) => digest(path),
        };
        let mut provenance = Provenance::default().with(PROGRAM, program);
        for (_, path) in given_files(config) {
            let name = path.file_name().unwrap_or_default().display();
            let mut name = format!("the file {name}");
            while provenance.has(&name) {
                name.push('\'');
            }
            provenance = provenance.with(&name, digest(path));
        }
        provenance
    };
    let named = |config: &EngineConfig| (config.name.clone(), provenance(config));
    engines.iter().map(named).collect()
}

/// Tells apart engines that were given no name, and so may have the same one by chance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint(String);

impl Fingerprint {
    /// Hashes of the settings, of the command and, where it is known, of the program.
    pub fn of(config: &EngineConfig, program: Option<&Provenance>) -> Option<Self> {
        let mut options = config.options.clone();
        options.sort();
        let limits = (config.tc, config.st_ms, config.nodes, config.depth);
        let digests = [
            Some(Digest::of(&(&config.args, options, limits))),
            Some(Digest::of(&(&config.cmd, &config.dir))),
            program.map(Digest::of),
        ];
        let parts = digests.iter().flatten();
        let parts = Vec::from_iter(parts.map(|digest| format!("{:08x}", digest.value() as u32)));
        config.has_default_name().then(|| Self(parts.join(" ")))
    }

    pub fn from_tag(text: String) -> Self {
        Self(text)
    }

    pub fn tag(&self) -> String {
        self.0.clone()
    }

    /// The command counts only where a program is unknown, as paths differ between machines.
    pub fn is_like(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|print| Vec::from_iter(print.0.split(' ')));
        let telling = ours.len().min(theirs.len()) - 1;
        ours[0] == theirs[0] && ours[telling] == theirs[telling]
    }
}
