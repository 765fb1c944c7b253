//! A match from start to end: hands out the games, records each result and shows the standings.

use std::collections::{HashMap, HashSet};
use std::io::{IsTerminal, stderr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::openings::Openings;
use super::referee::Referee;
use super::resume::{self, Progress};
use super::workers::{play_fairly, share_out};
use super::{signals, swiss};
use crate::arena::reporting::page;
use crate::arena::reporting::standings::Standings;
use crate::arena::setup::Setup;
use crate::arena::setup::schedule::{Fixture, Format, Shard};
use crate::arena::storing::finished_game::FinishedGame;
use crate::arena::storing::outputs::Session;
use crate::arena::storing::pgn_file::Heading;
use crate::arena::storing::record_file::RecordFile;
use crate::arena::storing::results::Games;
use crate::driver::config::{EngineConfig, Protocol};
use crate::driver::process::Fault;
use crate::driver::supervisor::Supervisor;
use crate::driver::{self, Termination, programs};
use crate::game::Spec;
use crate::games;
use crate::io::FileKind;
use crate::io::journal::Journal;
use crate::io::output::{self, complain, say};

const REFRESH: Duration = Duration::from_millis(200);

/// Installs the signal handlers and starts each engine once, so that a mistake shows before it
/// costs a game. Returns the engines that fail to start, by name. At least two must remain.
pub fn prepare(
    setup: &Setup,
    engines: &[EngineConfig],
    log: Option<&Path>,
) -> Result<(Arc<Supervisor>, HashMap<String, Fault>)> {
    let game: Spec = setup.game.parse()?;
    let supervisor = Arc::new(Supervisor::new(log)?);
    signals::watch(supervisor.clone())?;
    let mut absent = HashMap::new();
    for config in engines {
        let name = &config.name;
        let culprit = || format!("engine {name}");
        games::open(&config.spec(&game)).with_context(culprit)?;
        ensure!(
            config.proto != Protocol::Gtp || !setup.openings.has_fen(),
            "engine {name}: GTP cannot set up a fen; give the openings as move lists"
        );
        let trial = trial_start(config, &game, &supervisor);
        supervisor.check_log()?;
        ensure!(
            !supervisor.is_called_off(),
            "interrupted before the first game"
        );
        let Err(error) = trial else { continue };
        let fault = Fault::of_start(&error);
        if setup.engines.len() - absent.len() <= 2 {
            fault.show_stderr();
            return Err(error).with_context(culprit);
        }
        complain(&format!("warning: {name} forfeits its games: it {fault}"));
        fault.show_stderr();
        absent.insert(name.clone(), fault);
    }
    Ok((supervisor, absent))
}

fn trial_start(config: &EngineConfig, game: &Spec, supervisor: &Supervisor) -> Result<()> {
    let mut engine = driver::start(config, game, supervisor)?;
    engine.new_game(0)?;
    for caveat in engine.caveats(game) {
        complain(&format!("note: {} {caveat}", config.name));
    }
    engine.quit();
    Ok(())
}

/// Plays the match and prints its report. Returns whether the match was completed.
pub fn play(asked: &Setup, session: &Session) -> Result<bool> {
    session.outputs.reserve()?;
    // Hash the programs before the engines start, as they may write files of their own.
    let programs = programs::of(&asked.engines);
    if let Some(log) = session.log.as_ref().filter(|_| session.fresh_log) {
        output::save(log, FileKind::Log, b"")?;
    }
    let (supervisor, absent) = prepare(asked, &asked.engines, session.log.as_deref())?;
    let mut progress = resume::open(asked, programs, session)?;
    let setup = &progress.setup.clone();
    let game = &setup.game.parse()?;
    let mut openings = Openings::new(&setup.openings, game, setup.seed)?;
    let begun = std::mem::take(&mut progress.openings);
    let numbers: HashSet<u64> = progress.games.keys().copied().collect();
    let mut recorder = Recorder::new(progress, session)?;

    let mut play_all =
        |recorder: &mut Recorder<'_>, fixtures: &mut (dyn Iterator<Item = Fixture> + Send)| {
            let missing = fixtures.filter(|fixture| !numbers.contains(&fixture.number));
            share_out(
                &supervisor,
                recorder.games_left().min(session.concurrency as u64) as usize,
                || Referee::new(setup, game, &supervisor).without(&absent),
                missing.map(|fixture| match begun.get(&fixture.round) {
                    Some(opening) => Ok((fixture, opening.clone())),
                    None => Ok((fixture, openings.of_round(fixture.round)?)),
                }),
                |referee, (fixture, opening)| play_fairly(referee, fixture, &opening),
                |game| recorder.receive(game),
            )
        };
    let outcome = match setup.tournament {
        Format::Swiss => (1..=setup.rounds.into())
            .take_while(|_| !supervisor.is_called_off())
            .try_for_each(|round| {
                let fixtures = swiss::fixtures(setup, round, recorder.games.values());
                play_all(&mut recorder, &mut fixtures.into_iter())
            }),
        _ => play_all(&mut recorder, &mut setup.schedule(session.shard)),
    };
    let closing = recorder.close();
    supervisor.check_log()?;
    outcome.and(closing).map(|()| recorder.games_left() == 0)
}

/// A progress bar under a message, if stderr is a terminal.
pub fn progress_bar(done: u64, total: u64, message: String) -> Result<Option<ProgressBar>> {
    let style = ProgressStyle::with_template("{msg}\n{wide_bar} {elapsed}, {eta} left")?;
    Ok(stderr().is_terminal().then(|| {
        let bar = ProgressBar::new(total).with_style(style);
        let bar = bar.with_position(done).with_message(message);
        bar.reset_eta();
        bar.enable_steady_tick(REFRESH);
        bar
    }))
}

/// Where finished games go: into the files, the standings and the display.
struct Recorder<'a> {
    session: &'a Session,
    heading: Heading,
    journal: Option<Journal>,
    records: Option<RecordFile>,
    standings: Standings,
    /// All games, if a Swiss or the page needs them.
    games: Games,
    keeps_games: bool,
    bar: Option<ProgressBar>,
}

impl<'a> Recorder<'a> {
    fn new(progress: Progress, session: &'a Session) -> Result<Self> {
        let Progress { setup, games, .. } = progress;
        let mut standings = Standings::new(&setup, session.shard);
        games.values().for_each(|game| standings.add(game));
        if !games.is_empty() {
            complain(&format!("resuming after {} games", games.len()));
        }
        let total = setup.games(session.shard);
        Ok(Self {
            session,
            records: progress.records,
            bar: progress_bar(standings.played, total, standings.render(false))?,
            keeps_games: session.outputs.html.is_some() || setup.tournament == Format::Swiss,
            heading: progress.heading,
            journal: progress.results,
            standings,
            games,
        })
    }

    /// A shard sees only some of the games, so the SPRT never ends it early.
    fn games_left(&self) -> u64 {
        if self.session.shard == Shard::WHOLE && self.standings.is_decided() {
            return 0;
        }
        (self.standings.planned.unwrap_or(0)).saturating_sub(self.standings.played)
    }

    /// Records a finished game, and returns whether more games are wanted.
    fn receive(&mut self, game: FinishedGame) -> Result<bool> {
        if let Some(journal) = &self.journal {
            journal.append_json(&game)?;
        }
        if let Some(records) = &self.records {
            records.append(&self.heading, &game)?;
        }
        self.standings.add(&game);
        match &self.bar {
            Some(bar)
                if game.termination.is_fault() || game.termination == Termination::Dispute =>
            {
                bar.println(game.summary());
            }
            Some(_) => {}
            None => complain(&game.summary()),
        }
        if self.keeps_games {
            self.games.insert(game.number, game);
        }
        let goes_on = self.games_left() > 0;
        if goes_on {
            self.show_standings();
        }
        Ok(goes_on)
    }

    fn show_standings(&self) {
        let played = self.standings.played;
        match &self.bar {
            Some(bar) => {
                bar.set_position(played);
                bar.set_message(self.standings.render(false));
            }
            None if played.is_multiple_of(self.session.rating_interval) => {
                complain(&self.standings.render(false));
            }
            _ => {}
        }
    }

    fn close(&self) -> Result<()> {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        let outputs = &self.session.outputs;
        let games = Vec::from_iter(self.games.values().map(|game| (&self.heading, game)));
        let page =
            (outputs.html.as_ref()).map(|path| page::save(path, &self.standings, &games, ""));
        say(&self.standings.render(outputs.json));
        if self.games_left() > 0 {
            complain(match self.journal {
                Some(_) if !self.session.replay.is_empty() => {
                    "the match is unfinished; the same command without --replay resumes it"
                }
                Some(_) => "the match is unfinished; the same command resumes it",
                None => "the match is unfinished; with --out FILE a match can be resumed",
            });
        }
        page.unwrap_or(Ok(()))
    }
}
