//! Starting an engine's program, and naming the cure when that fails.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

use super::process::Process;
use super::supervisor::Supervisor;
use crate::io::input::quoted;

/// Where this program is, when the process's executable is only its host, as Python is.
pub struct Installation {
    /// What starts the program again.
    pub command: PathBuf,
    /// The file that holds its code.
    pub library: PathBuf,
}

static INSTALLATION: OnceLock<Installation> = OnceLock::new();

impl Installation {
    pub fn declare(self) -> Result<()> {
        // Engines start in directories of their own.
        let command = path::absolute(self.command).context("cannot find this program")?;
        (INSTALLATION.set(Self { command, ..self }))
            .map_err(|_| anyhow!("a process can run the program only once"))
    }
}

fn own_command() -> io::Result<PathBuf> {
    (INSTALLATION.get()).map_or_else(env::current_exe, |hosted| Ok(hosted.command.clone()))
}

fn this_program() -> Result<PathBuf> {
    let path = own_command().context("cannot find this program")?;
    // Once a new build has replaced the file, Linux still has the running one.
    Ok(if path.exists() || INSTALLATION.get().is_some() {
        path
    } else {
        "/proc/self/exe".into()
    })
}

fn on_path(name: &str) -> Option<PathBuf> {
    let folders = env::var_os("PATH").unwrap_or_default();
    let mut paths = env::split_paths(&folders).map(|folder| folder.join(name));
    paths.find(|path| path.is_file())
}

/// The file that `command` runs, if there is one.
pub fn program_file(cmd: Option<&str>, dir: Option<&str>) -> Option<PathBuf> {
    let Some(cmd) = cmd else {
        let library = INSTALLATION.get().map(|hosted| hosted.library.clone());
        return library.or_else(|| this_program().ok());
    };
    let file = |name: String| match locate(&name, Path::new(dir.unwrap_or("."))).ok()? {
        path if path.is_absolute() => path.is_file().then_some(path),
        _ => on_path(&name),
    };
    file(cmd.to_owned()).or_else(|| file(format!("{cmd}{}", env::consts::EXE_SUFFIX)))
}

/// The program that `cmd` names. A bare name is looked for on the PATH, and then in `dir`.
fn locate(cmd: &str, dir: &Path) -> io::Result<PathBuf> {
    let is_bare = !cmd.contains(path::is_separator);
    if is_bare && on_path(cmd).is_some() {
        Ok(cmd.into())
    } else if dir.join(cmd).is_file() {
        // Platforms differ on whether a relative path starts from the child's directory.
        path::absolute(dir.join(cmd))
    } else if is_bare {
        Ok(cmd.into())
    } else {
        path::absolute(cmd)
    }
}

/// The command for `cmd`, or for this program, which the engine also finds in `$ANYPLY`.
pub fn command(cmd: Option<&str>, dir: Option<&str>) -> Result<Command> {
    let dir = Path::new(dir.unwrap_or("."));
    ensure!(dir.is_dir(), "dir={} is no directory", dir.display());
    let mut command = Command::new(match cmd {
        Some(cmd) => locate(cmd, dir)?,
        None => this_program()?,
    });
    command.current_dir(dir);
    if let (None, Ok(path)) = (env::var_os("ANYPLY"), own_command()) {
        command.env("ANYPLY", path);
    }
    Ok(command)
}

/// `cmd` is the program as the user wrote it.
pub fn spawn<'a>(
    command: Command,
    cmd: &str,
    label: &str,
    supervisor: &'a Supervisor,
) -> Result<Process<'a>> {
    let program = PathBuf::from(command.get_program());
    Process::spawn(command, label, supervisor).map_err(|error| {
        let cause = cure(cmd, &program, &error).unwrap_or(error.to_string());
        anyhow!("cannot run {}: {cause}", quoted(cmd))
    })
}

fn cure(cmd: &str, program: &Path, error: &io::Error) -> Option<String> {
    let shell_word = |text| Some(shlex::try_quote(text).ok()?.into_owned());
    if !program.is_file() {
        return (error.kind() == ErrorKind::NotFound).then(|| match cmd.trim().split_once(' ') {
            Some((name, rest)) => format!(
                "cmd= takes the program alone; write cmd={name} args={}",
                shell_word(rest.trim()).unwrap_or_default()
            ),
            None if cmd.contains(path::is_separator) => "there is no such file".to_owned(),
            None => "there is no such program on the PATH or in the directory".to_owned(),
        });
    }
    let name = shell_word(cmd)?;
    if error.kind() == ErrorKind::PermissionDenied {
        return Some(format!(
            "it lacks the permission to run; give it that with chmod +x {name}, or name its \
             interpreter, as in cmd=python3 args={name}"
        ));
    }
    let text = fs::read_to_string(program).ok()?;
    Some(match text.split('\n').next()?.strip_prefix("#!") {
        Some(line) if line.ends_with('\r') => {
            "its #! line ends in CRLF; save it with LF".to_owned()
        }
        Some(line) => format!("its interpreter {} cannot be run", quoted(line)),
        None => "a script must begin with a line such as #!/usr/bin/env python3".to_owned(),
    })
}
