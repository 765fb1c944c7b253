//! Labels from an outside engine. They come from its search over UCI, or from its network's answer
//! to `kata-raw-nn`, which KataGo's `docs/GTP_Extensions.md` defines.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::games::{Labeller, settings};
use super::searching::of_score;
use crate::driver::config::EngineConfig;
use crate::driver::supervisor::Supervisor;
use crate::driver::{self, Driver, Ply, Turn, programs};
use crate::engine::Engine;
use crate::game::{PASS, Side, Spec};
use crate::io::input::quoted;
use crate::io::provenance::{Digest, Provenance};
use crate::learn::TeacherProtocol;
use crate::learn::data::{Labels, SMALLEST_SHARE, hundredths};
use crate::search::Score;

pub struct Teacher<'a> {
    config: &'a EngineConfig,
    supervisor: &'a Supervisor,
    /// The running engine, and the game that it is set to.
    running: Option<(Box<dyn Driver + 'a>, Spec)>,
    /// The moves in the order of `kata-raw-nn`, with the pass last. Empty for a UCI teacher.
    names: Vec<String>,
    /// Each query uses the next of the board's symmetries, so that the network's biases average out.
    symmetry: u64,
}

/// The engine that `command` runs, given as words that a shell would split.
pub fn teacher_config(
    command: &str,
    protocol: &TeacherProtocol,
    nodes: u64,
) -> Result<EngineConfig> {
    let words = shlex::split(command).context("--teacher has an unclosed quote")?;
    let (program, arguments) = words.split_first().context("--teacher needs a command")?;
    let how = match protocol {
        TeacherProtocol::Uci => format!("nodes={nodes}"),
        TeacherProtocol::RawNetwork { .. } => "proto=gtp".to_owned(),
    };
    let keys = vec![format!("cmd={program}"), how];
    Ok(EngineConfig {
        args: arguments.to_vec(),
        ..EngineConfig::all(&[keys], &[])?.swap_remove(0)
    })
}

/// Identifies a teacher by the contents of its program and files, and by its other arguments.
pub fn teacher_provenance(config: &EngineConfig) -> Provenance {
    let files = programs::given_files(config);
    let mut arguments = config.args.clone();
    arguments.retain(|argument| files.iter().all(|(word, _)| !argument.ends_with(word)));
    let program = programs::of(std::slice::from_ref(config))
        .into_values()
        .next();
    (program.unwrap_or_default()).with("the arguments of --teacher", Digest::of(&arguments))
}

impl<'a> Teacher<'a> {
    pub fn new(config: &'a EngineConfig, supervisor: &'a Supervisor) -> Self {
        Self {
            config,
            supervisor,
            running: None,
            names: Vec::new(),
            symmetry: 0,
        }
    }

    fn get_ready(&mut self, spec: &Spec, seed: u64) -> Result<()> {
        let mut kept = None;
        if let Some((mut driver, old)) = self.running.take() {
            kept = (old == *spec || driver.change_game(spec)?).then_some(driver);
        }
        let mut driver =
            kept.map_or_else(|| driver::start(self.config, spec, self.supervisor), Ok)?;
        if let Some(caveat) = driver
            .caveats(spec)
            .first()
            .filter(|_| !self.names.is_empty())
        {
            bail!("it {caveat}; a teacher labels plain grids, and needs KataGo's GTP extensions");
        }
        driver.new_game(seed)?;
        self.running = Some((driver, spec.clone()));
        Ok(())
    }

    fn ask(&mut self, engine: &mut dyn Engine) -> Result<Labels> {
        let (driver, _) = self.running.as_mut().context("it is in no game")?;
        let side = engine.side_to_move();
        let history = engine.history();
        let legal = engine.legal_moves();
        let ply = |(age, name)| Ply {
            name,
            side: [side, side.other()][age % 2],
            is_forced_pass: false,
        };
        let plies = Vec::from_iter((1..=history.len()).rev().zip(history).map(ply));
        if !self.names.is_empty() {
            self.symmetry = (self.symmetry + 1) % 8;
            let reply = driver.inquire(&plies, &format!("kata-raw-nn {}", self.symmetry))?;
            return raw_labels(&reply, side, &self.names, &legal);
        }
        let answer = driver.think(&Turn {
            fen: None,
            plies: &plies,
            side,
            must_pass: legal == [PASS],
            clocks: [None; 2],
            is_cleanup: false,
        })?;
        let best = engine.play(&answer.choice.context("it resigned")?)?;
        engine.undo()?;
        let score = match (answer.note.mate, answer.note.cp) {
            (Some(moves), _) => Score::Proven {
                value: if moves > 0 { 1.0 } else { -1.0 },
                plies: Some(2 * moves.unsigned_abs().min(1000)),
            },
            (None, Some(cp)) => Score::of_rank(cp.clamp(-30_000, 30_000)),
            (None, None) => bail!("it gave no score with its move {}", quoted(&best)),
        };
        Ok(of_score(best, score, engine.score_scale()))
    }
}

impl Labeller for Teacher<'_> {
    fn new_game(&mut self, spec: &Spec, engine: &mut dyn Engine, seed: u64) -> Result<()> {
        if let TeacherProtocol::RawNetwork { points } = settings(engine).teacher {
            self.names = [points, vec![PASS.to_owned()]].concat();
        }
        self.symmetry = seed % 8;
        self.get_ready(spec, seed).context("the teacher failed")
    }

    fn label(&mut self, engine: &mut dyn Engine) -> Result<Labels> {
        self.ask(engine).context("the teacher failed")
    }
}

/// The `count` numbers that follow `key`. Illegal moves have NAN.
fn numbers(reply: &str, key: &str, count: usize) -> Result<Vec<f32>> {
    let words = reply.split_whitespace().skip_while(|&word| word != key);
    let numbers = Vec::from_iter(words.skip(1).map_while(|word| word.parse().ok()));
    ensure!(
        numbers.len() == count,
        "its answer to kata-raw-nn has {} numbers for {key}, not {count}",
        numbers.len()
    );
    Ok(numbers)
}

fn raw_labels(reply: &str, side: Side, names: &[String], legal: &[String]) -> Result<Labels> {
    let number = |key: &str| {
        let number = numbers(reply, key, 1)?[0];
        ensure!(number.is_finite(), "its {key} is no number");
        Ok(number)
    };
    let points = names.len() - 1;
    let sign = [-1.0, 1.0][side.index()];
    let shares = [
        numbers(reply, "policy", points)?,
        vec![number("policyPass")?],
    ]
    .concat();
    let legal: HashSet<&String> = legal.iter().collect();
    let policy = (names.iter().zip(shares))
        .filter(|&(name, share)| share >= SMALLEST_SHARE && legal.contains(name))
        .map(|(name, share)| (name.clone(), share.min(1.0)));
    let white_edge = number("whiteWin")? - number("whiteLoss")?;
    let owners = numbers(reply, "whiteOwnership", points)?;
    Ok(Labels {
        policy: policy.collect(),
        value: (0.5 + sign * white_edge / 2.0).clamp(0.0, 1.0),
        score: sign * number("whiteLead")?,
        ownership: owners
            .iter()
            .map(|white| hundredths(sign * white))
            .collect(),
    })
}
