//! The header line that the files of `match` and `tune` begin with.

use anyhow::{Result, ensure};
use serde_json::Value;

/// Checks that a header line is of this format and version.
pub fn header(line: &str, format: &str, version: u64, what: &str) -> Result<Value> {
    let value: Value = serde_json::from_str(line).unwrap_or_default();
    ensure!(value["format"] == format, "this is no {what}");
    ensure!(
        value["version"] == version,
        "the file has version {}, and this program reads version {version}",
        value["version"]
    );
    Ok(value)
}
