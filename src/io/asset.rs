//! The weights and books that come with the program. The binary holds them, except on the web,
//! where each is downloaded when it is first needed.

use std::sync::OnceLock;

use anyhow::Result;

use super::stored;

/// Enough for the heading of each asset.
const HEADING_BYTES: usize = 80;

/// A file in the envelope of `stored`. The macro `asset!` makes one.
pub struct Asset {
    pub name: &'static str,
    /// The file's start, which tells its game without a download.
    pub heading: [u8; HEADING_BYTES],
    pub embedded: &'static [u8],
    pub downloaded: OnceLock<Vec<u8>>,
}

/// The file of this name beside the source file.
macro_rules! asset {
    ($name:literal) => {{
        const BYTES: &[u8] = include_bytes!($name);
        $crate::io::asset::Asset {
            name: $name,
            heading: *BYTES.first_chunk().unwrap(),
            embedded: if cfg!(web) { &[] } else { BYTES },
            downloaded: std::sync::OnceLock::new(),
        }
    }};
}
pub(crate) use asset;

impl Asset {
    pub fn is_for(&self, game: &str) -> bool {
        stored::names_game(&self.heading, game)
    }

    /// Only a download can fail, and then the next call tries again.
    pub fn bytes(&self) -> Result<&[u8]> {
        #[cfg(web)]
        if self.downloaded.get().is_none() {
            use anyhow::Context;

            let bytes = (crate::platform::host::read(self.name, true))
                .and_then(|bytes| stored::check_sum(&bytes).map(|()| bytes))
                .with_context(|| format!("cannot load {}", self.name))?;
            self.downloaded.get_or_init(|| bytes);
        }
        Ok(self.downloaded.get().map_or(self.embedded, Vec::as_slice))
    }
}
