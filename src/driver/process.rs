//! A child process spoken to in lines. Nothing that it does can block the runner past a deadline.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::Termination;
use super::supervisor::Supervisor;
use crate::io::input::quoted;
use crate::io::output::complain;
use crate::platform::time::Instant;

const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_REPLY_BYTES: usize = 16 << 20;
const MAX_REPLY_LINES: usize = 200_000;
const LINES_IN_FLIGHT: usize = 64;
/// How often a wait looks whether the match has been called off.
const GLANCE: Duration = Duration::from_millis(50);
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// How much of an engine's stderr is kept for the report: lines, and characters of each.
const STDERR_TAIL: (usize, usize) = (20, 300);
pub const FLUSH_CURE: &str =
    "flush the output after each line (in Python, print(..., flush=True) or python3 -u)";

/// Misbehaviour that costs an engine the game.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Termination,
    pub detail: String,
    pub stderr: String,
}

impl Fault {
    pub fn new(kind: Termination, detail: impl Into<String>) -> Self {
        Self {
            kind,
            detail: detail.into(),
            stderr: String::new(),
        }
    }

    pub fn of_start(error: &anyhow::Error) -> Self {
        let cause = error.downcast_ref::<Self>();
        Self {
            stderr: cause.map(|fault| fault.stderr.clone()).unwrap_or_default(),
            ..Self::new(Termination::Crash, format!("did not start: {error:#}"))
        }
    }

    pub fn show_stderr(&self) {
        (self.stderr.lines()).for_each(|line| complain(&format!("  | {line}")));
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.detail)
    }
}

impl std::error::Error for Fault {}

/// A line of stdout, without its line end.
pub struct Line {
    pub text: String,
    pub at: Instant,
}

enum Heard {
    Output(Line),
    Complaint(Line),
    Overlong,
    Closed,
}

pub struct Process<'a> {
    child: Child,
    guard: Option<Child>,
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    supervisor: &'a Supervisor,
    label: String,
    /// The bytes and lines heard since the last command.
    volume: (usize, usize),
    complaints: VecDeque<String>,
    has_spoken: bool,
    is_deaf: Arc<AtomicBool>,
}

/// Puts `command` into a process group whose leader kills it when its stdin closes. That happens
/// however the runner ends, even by SIGKILL, and it also reaches the engine's own children.
#[cfg(unix)]
fn guard(command: &mut Command) -> io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;
    let guard = Command::new("/bin/sh")
        .args(["-c", "trap '' HUP INT TERM; read -r line; kill -s KILL 0"])
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0)
        .spawn()?;
    command.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_command: &mut Command) -> io::Result<Option<Child>> {
    Ok(None)
}

/// Passes on each line of `source` until it ends or nobody listens.
fn relay(
    source: impl Read,
    wrap: fn(Line) -> Heard,
    sender: &SyncSender<Heard>,
    is_deaf: &AtomicBool,
) {
    let mut source = BufReader::new(source);
    let mut bytes = Vec::new();
    while !is_deaf.load(Relaxed) {
        bytes.clear();
        let mut limited = source.by_ref().take(MAX_LINE_BYTES as u64);
        let heard = match limited.read_until(b'\n', &mut bytes) {
            Ok(0) | Err(_) => return,
            Ok(MAX_LINE_BYTES) => Heard::Overlong,
            Ok(_) => wrap(Line {
                at: Instant::now(),
                text: (String::from_utf8_lossy(&bytes).trim_end_matches(['\r', '\n'])).to_owned(),
            }),
        };
        if sender.send(heard).is_err() {
            return;
        }
    }
}

impl<'a> Process<'a> {
    pub fn spawn(
        mut command: Command,
        label: &str,
        supervisor: &'a Supervisor,
    ) -> io::Result<Self> {
        let mut guard = guard(&mut command)?;
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = (piped.stderr(Stdio::piped()).spawn()).inspect_err(|_| {
            guard.as_mut().map(Child::wait);
        })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (input, commands) = mpsc::channel::<String>();
        let (heard, output) = mpsc::sync_channel(LINES_IN_FLIGHT);
        let process = Self {
            label: format!("{label}[{}]", child.id()),
            child,
            guard,
            input: Some(input),
            output,
            supervisor,
            volume: (0, 0),
            complaints: VecDeque::new(),
            has_spoken: false,
            is_deaf: Arc::default(),
        };
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        let complaints = heard.clone();
        let is_deaf = process.is_deaf.clone();
        thread::Builder::new().spawn(move || {
            (commands.iter()).try_for_each(|text| stdin.write_all(text.as_bytes()))
        })?;
        thread::Builder::new().spawn(move || {
            relay(
                stderr,
                Heard::Complaint,
                &complaints,
                &AtomicBool::new(false),
            )
        })?;
        thread::Builder::new().spawn(move || {
            relay(stdout, Heard::Output, &heard, &is_deaf);
            heard.send(Heard::Closed).is_ok()
        })?;
        Ok(process)
    }

    /// Sends one or more lines, and gives the time of sending.
    pub fn send(&mut self, text: &str) -> Instant {
        self.supervisor.note(Instant::now(), &self.label, '<', text);
        self.volume = (0, 0);
        let sent = Instant::now();
        // An engine that is gone shows at the next read.
        if let Some(input) = &self.input {
            let _ = input.send(format!("{text}\n"));
        }
        sent
    }

    /// The next line, or none if the deadline came first.
    pub fn line(&mut self, deadline: Instant) -> Result<Option<Line>, Fault> {
        while !self.supervisor.is_called_off() {
            let left = deadline.saturating_duration_since(Instant::now());
            let (line, is_output) = match self.output.recv_timeout(left.min(GLANCE)) {
                Ok(Heard::Output(line)) => (line, true),
                Ok(Heard::Complaint(line)) => (line, false),
                Ok(Heard::Overlong) => {
                    let detail = format!("printed a line of over {} MiB", MAX_LINE_BYTES >> 20);
                    return Err(Fault::new(Termination::Flood, detail));
                }
                Ok(Heard::Closed) | Err(RecvTimeoutError::Disconnected) => return Err(self.crash()),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => break,
                Err(RecvTimeoutError::Timeout) => continue,
            };
            self.take_in(&line, is_output)?;
            if line.at > deadline {
                break;
            } else if is_output {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }

    /// The next line of the answer to `command`, which must come by the deadline.
    pub fn reply(&mut self, command: &str, deadline: Instant) -> Result<String, Fault> {
        if let Some(line) = self.line(deadline)? {
            return Ok(line.text);
        }
        let detail = format!(
            "did not answer {}{}",
            quoted(command),
            self.unflushed_hint()
        );
        Err(Fault {
            stderr: self.stderr(),
            ..Fault::new(Termination::Hang, detail)
        })
    }

    /// Ends a process that has never printed a line. If lines come then, they lay in its buffer.
    pub fn unflushed_hint(&mut self) -> String {
        if self.has_spoken || self.supervisor.is_called_off() {
            return String::new();
        }
        self.quit();
        match self.has_spoken {
            true => format!(" until it ended; {FLUSH_CURE}"),
            false => String::new(),
        }
    }

    fn take_in(&mut self, line: &Line, is_output: bool) -> Result<(), Fault> {
        let mark = if is_output { '>' } else { '!' };
        self.supervisor.note(line.at, &self.label, mark, &line.text);
        if !is_output && !line.text.trim().is_empty() {
            let (lines, width) = STDERR_TAIL;
            self.complaints
                .push_back(line.text.chars().take(width).collect());
            self.complaints
                .drain(..self.complaints.len().saturating_sub(lines));
        }
        self.has_spoken |= is_output;
        let bytes = self.volume.0 + line.text.len();
        let lines = self.volume.1 + 1;
        self.volume = (bytes, lines);
        if bytes > MAX_REPLY_BYTES || lines > MAX_REPLY_LINES {
            let detail = format!("printed {lines} lines ({bytes} bytes) for one command");
            return Err(Fault::new(Termination::Flood, detail));
        }
        Ok(())
    }

    /// Takes in the last words of a process that should be ending, and gives its exit status.
    pub fn exit_status(&mut self, patience: Duration) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            let _ = match self.output.recv_timeout(patience.min(GLANCE)) {
                Ok(Heard::Output(line)) => self.take_in(&line, true),
                Ok(Heard::Complaint(line)) => self.take_in(&line, false),
                Ok(_) => continue,
                Err(_) if matches!(self.child.try_wait(), Ok(None)) => {
                    thread::sleep(Duration::from_millis(1));
                    continue;
                }
                Err(_) => break,
            };
        }
        self.child.try_wait().ok().flatten()
    }

    fn crash(&mut self) -> Fault {
        let mut detail = match self.exit_status(TIME_TO_EXIT) {
            Some(status) => format!("ended ({status})"),
            None => "closed its output".to_owned(),
        };
        if let Some(last) = self.complaints.back() {
            detail += &format!(" after {}", quoted(last));
        }
        Fault {
            stderr: self.stderr(),
            ..Fault::new(Termination::Crash, detail)
        }
    }

    /// The last lines on stderr, with those that are still on their way.
    pub fn stderr(&mut self) -> String {
        self.exit_status(GLANCE / 5);
        Vec::from_iter(self.complaints.iter().cloned()).join("\n")
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Closes stdout after its next line, as `head` does.
    pub fn close_output(&mut self) {
        self.is_deaf.store(true, Relaxed);
    }

    /// The last line on stderr.
    pub fn last_complaint(&self) -> &str {
        self.complaints.back().map_or("", String::as_str)
    }

    /// The processor time used so far, where the system tells.
    pub fn processor_time(&self) -> Option<Duration> {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id())).ok()?;
        // User and system time follow the name, in hundredths of a second.
        let fields = status
            .rsplit_once(')')?
            .1
            .split_whitespace()
            .skip(11)
            .take(2);
        let ticks: Option<u64> = fields.map(|field| field.parse::<u64>().ok()).sum();
        Some(Duration::from_millis(10 * ticks?))
    }

    pub fn kill(&mut self) {
        let _ = self.child.kill();
    }

    /// Lets the engine end by itself, which every protocol asks for in the same word.
    pub fn quit(&mut self) {
        self.send("quit");
        self.close_input();
        self.exit_status(TIME_TO_EXIT);
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        self.kill();
        let _ = self.child.wait();
        // Waiting closes the guard's stdin.
        self.guard.as_mut().map(Child::wait);
    }
}
