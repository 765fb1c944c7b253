//! A match from start to end: hands out the games, records each result and shows the standings.

use std::collections::BTreeMap;
use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::archive::Archive;
use super::contestant::Protocol;
use super::driver;
use super::openings::{Opening, Openings};
use super::played::{Played, Termination};
use super::referee::Referee;
use super::results::Journal;
use super::setup::{Fixture, Setup, Shard};
use super::standings::Standings;
use super::supervisor::Supervisor;
use crate::game::Spec;
use crate::games;
use crate::io::output::{complain, say};
use crate::record::pgn;

const REFRESH: Duration = Duration::from_millis(200);
/// A scheduler signals the engines along with the runner, and that must not count as their crash.
const SIGNAL_DELAY: Duration = Duration::from_millis(100);

/// How a match is run this time. None of it changes the games.
pub struct Session {
    pub shard: Shard,
    pub concurrency: usize,
    pub out: Option<PathBuf>,
    pub pgnout: Option<PathBuf>,
    pub log: Option<PathBuf>,
    /// In a pipe, the standings are printed after every so many games.
    pub rating_interval: u64,
    pub json: bool,
}

/// Plays the match and prints its report. Says whether it came to its end.
pub fn play(setup: &Setup, session: &Session) -> Result<bool> {
    let game: Spec = setup.game.parse()?;
    let supervisor = Arc::new(Supervisor::new(session.log.as_deref())?);
    let signalled = supervisor.clone();
    ctrlc::set_handler(move || signalled.call_off()).context("cannot catch Ctrl-C")?;
    let rehearsal = rehearse(setup, &game, &supervisor);
    supervisor.check_log()?;
    ensure!(
        !supervisor.is_called_off(),
        "interrupted before the first game"
    );
    rehearsal?;

    let (mut desk, done) = Desk::open(setup, session)?;
    let mut openings = Openings::new(&setup.openings, &game, setup.seed)?;
    let queue = setup
        .schedule(session.shard)
        .filter(|fixture| !done.contains_key(&fixture.number))
        .map(|fixture| Ok((fixture, opening_for(fixture, &done, &mut openings)?)));
    let queue = Mutex::new(queue);
    let outcome = thread::scope(|scope| {
        let (sender, finished) = mpsc::channel();
        let mut outcome = Ok(());
        for _ in 0..desk.games_left().min(session.concurrency as u64) {
            let (sender, game, queue, supervisor) = (sender.clone(), &game, &queue, &*supervisor);
            let worker = move || {
                work(
                    Referee::new(setup, game, supervisor),
                    queue,
                    supervisor,
                    &sender,
                )
            };
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, worker) {
                outcome = Err(error).context("cannot start a thread");
            }
        }
        drop(sender);
        let outcome = outcome.and_then(|()| desk.receive(finished));
        supervisor.call_off();
        outcome
    });
    desk.close();
    supervisor.check_log()?;
    outcome.map(|()| desk.games_left() == 0)
}

/// Sets each engine up once, so that a mistake stops the match before it costs a game.
fn rehearse(setup: &Setup, game: &Spec, supervisor: &Supervisor) -> Result<()> {
    for contestant in &setup.engines {
        let attempt = || {
            games::open(&contestant.spec(game))?;
            ensure!(
                contestant.proto != Protocol::Gtp || !setup.openings.has_fen(),
                "GTP cannot set up a fen; give the openings as move lists"
            );
            let mut engine = driver::start(contestant, game, supervisor)?;
            engine.new_game(0)?;
            for caveat in engine.caveats(game) {
                complain(&format!("note: {} {caveat}", contestant.name));
            }
            engine.quit();
            Ok(())
        };
        attempt().with_context(|| format!("engine {}", contestant.name))?;
    }
    Ok(())
}

/// A pair that was broken off keeps its opening, even if another build would generate another.
fn opening_for(
    fixture: Fixture,
    done: &BTreeMap<u64, Played>,
    openings: &mut Openings<'_>,
) -> Result<Opening> {
    match done.get(&(((fixture.number - 1) ^ 1) + 1)) {
        Some(partner) => Ok(Opening {
            fen: partner.fen.clone(),
            moves: partner.moves[..partner.opening].to_vec(),
        }),
        None => openings.of_round(fixture.round),
    }
}

fn work(
    mut referee: Referee<'_>,
    queue: &Mutex<impl Iterator<Item = Result<(Fixture, Opening)>>>,
    supervisor: &Supervisor,
    finished: &mpsc::Sender<Result<Played>>,
) {
    let next = || queue.lock().ok()?.next();
    while let Some(task) = next() {
        let game = task.and_then(|(fixture, opening)| referee.play(fixture, &opening));
        if (game.as_ref()).is_ok_and(|game| game.termination == Termination::Crash) {
            thread::sleep(SIGNAL_DELAY);
        }
        // Calling a match off ends each wait as if the engine had hung.
        let is_void = |game: &Played| game.termination.is_fault() && supervisor.is_called_off();
        if game.as_ref().is_ok_and(is_void) || finished.send(game).is_err() {
            return;
        }
        if supervisor.is_called_off() {
            return;
        }
    }
}

/// Where finished games go: into the files, the standings and the display.
struct Desk<'a> {
    session: &'a Session,
    journal: Option<Journal>,
    archive: Option<Archive<'a>>,
    standings: Standings,
    bar: Option<ProgressBar>,
}

impl<'a> Desk<'a> {
    fn open(setup: &'a Setup, session: &'a Session) -> Result<(Self, BTreeMap<u64, Played>)> {
        let journal = (session.out.as_ref()).map(|path| Journal::open(path, setup, session.shard));
        let (journal, done) = journal.transpose()?.unzip();
        let done = done.unwrap_or_default();
        let archive =
            (session.pgnout.as_ref()).map(|path| Archive::open(path, setup, done.values()));
        let mut standings = Standings::new(setup, session.shard);
        done.values().for_each(|game| standings.add(game));
        if !done.is_empty() {
            complain(&format!("resuming after {} games", done.len()));
        }
        let style = ProgressStyle::with_template("{msg}\n{wide_bar} {elapsed}, {eta} left")?;
        let bar = stderr().is_terminal().then(|| {
            let bar = ProgressBar::new(setup.games(session.shard)).with_style(style);
            let bar = bar
                .with_position(standings.played)
                .with_message(standings.render(false));
            bar.reset_eta();
            bar.enable_steady_tick(REFRESH);
            bar
        });
        let desk = Self {
            session,
            journal,
            archive: archive.transpose()?,
            standings,
            bar,
        };
        Ok((desk, done))
    }

    /// A shard sees only part of the evidence, so no test ends it early.
    fn games_left(&self) -> u64 {
        if self.session.shard == Shard::WHOLE && self.standings.is_decided() {
            return 0;
        }
        (self.standings.planned.unwrap_or(0)).saturating_sub(self.standings.played)
    }

    fn receive(&mut self, finished: mpsc::Receiver<Result<Played>>) -> Result<()> {
        for game in finished {
            let game = game?;
            if let Some(journal) = &self.journal {
                journal.append(&game)?;
            }
            if let Some(archive) = &self.archive {
                archive.append(&game)?;
            }
            self.standings.add(&game);
            self.announce(&game);
            if self.games_left() == 0 {
                break;
            }
            self.show_standings();
        }
        Ok(())
    }

    fn announce(&self, game: &Played) {
        let result = pgn::result_text(Some(game.result));
        let mut line = format!(
            "game {}: {} vs {} {result}",
            game.number, game.first, game.second
        );
        if game.termination != Termination::Normal {
            line += &format!(" ({}: {})", game.termination, game.reason);
        }
        match &self.bar {
            Some(bar) if game.termination.is_fault() => bar.println(line),
            Some(_) => {}
            None => complain(&line),
        }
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

    fn close(&self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
        say(&self.standings.render(self.session.json));
        if self.games_left() > 0 {
            complain(match self.journal {
                Some(_) => "the match is unfinished; the same command resumes it",
                None => "the match is unfinished; with --out FILE a match can be resumed",
            });
        }
    }
}
