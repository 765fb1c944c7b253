//! What JavaScript provides to the build for the web: clocks, files and signals.
//! `api/wasm/package/instance.js` is the other side.

use std::time::Duration;

use anyhow::{Context, Result, bail};

/// A signal that JavaScript can give while WebAssembly is running.
#[repr(u32)]
pub enum Bell {
    Stop,
    PonderHit,
    EndOfInput,
}

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Milliseconds on a clock that never goes back.
    pub safe fn now() -> f64;
    /// Milliseconds since 1970.
    pub safe fn date() -> f64;
    /// Whether a bell has rung since the current message was sent.
    pub safe fn has_rung(bell: Bell) -> bool;
    /// Sleeps until it is time to listen for the bells again.
    pub safe fn doze();
    /// Sends a reply. `fail` gives the reason for a panic instead.
    fn say(text: *const u8, length: usize);
    fn fail(text: *const u8, length: usize);
    /// Makes a file the parcel. If it returns false, the parcel is the reason.
    fn fetch(name: *const u8, length: usize, is_asset: bool) -> bool;
    /// The parcel is the bytes that JavaScript has ready for the engine.
    safe fn parcel_length() -> usize;
    fn take_parcel(into: *mut u8);
}

pub fn duration(milliseconds: f64) -> Duration {
    Duration::from_secs_f64(milliseconds / 1000.0)
}

pub fn reply(text: &str) {
    // SAFETY: the host only reads these bytes.
    unsafe { say(text.as_ptr(), text.len()) }
}

pub fn report_failure(text: &str) {
    // SAFETY: as above.
    unsafe { fail(text.as_ptr(), text.len()) }
}

pub fn parcel() -> Result<Vec<u8>> {
    let length = parcel_length();
    let mut bytes = Vec::new();
    (bytes.try_reserve_exact(length).ok())
        .with_context(|| format!("cannot allocate {} MiB", length >> 20))?;
    bytes.resize(length, 0);
    // SAFETY: the host writes `parcel_length` bytes.
    unsafe { take_parcel(bytes.as_mut_ptr()) };
    Ok(bytes)
}

/// A file of the user's or, with `is_asset`, one that lies beside the WebAssembly.
pub fn read(name: &str, is_asset: bool) -> Result<Vec<u8>> {
    // SAFETY: the host only reads the name.
    if !unsafe { fetch(name.as_ptr(), name.len(), is_asset) } {
        bail!("{}", String::from_utf8_lossy(&parcel()?));
    }
    parcel()
}
