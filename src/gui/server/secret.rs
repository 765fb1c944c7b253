//! The secret in the links of `--host`. It is kept for each port, so that a page that is open
//! elsewhere finds its server again after a restart.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::io::output::complain;

const DIGITS: usize = 32;

fn path_of(port: u16) -> Option<PathBuf> {
    let folder = dirs::runtime_dir().or_else(dirs::cache_dir)?;
    Some(folder.join("anyply").join(format!("gui-key-{port}")))
}

fn read(path: &Path) -> Option<String> {
    let secret = fs::read_to_string(path).ok()?;
    (secret.len() == DIGITS && secret.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then_some(secret)
}

fn keep(path: &Path, secret: &str) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.write(true).create(true).truncate(true).open(path)?;
    Ok(file.write_all(secret.as_bytes())?)
}

pub fn of_port(port: u16) -> String {
    let path = path_of(port);
    path.as_deref().and_then(read).unwrap_or_else(|| {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system has random numbers");
        let secret = format!("{:0DIGITS$x}", u128::from_le_bytes(bytes));
        let kept = (path.context("there is no home folder"))
            .and_then(|path| keep(&path, &secret).with_context(|| path.display().to_string()));
        if let Err(error) = kept {
            complain(&format!(
                "note: the link will not outlast this run: {error:#}"
            ));
        }
        secret
    })
}
