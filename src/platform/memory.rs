//! The memory behind tables that threads share.

use std::ops::Deref;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, Result};
#[cfg(not(target_family = "wasm"))]
pub use memmap2::{MmapMut as Pages, MmapRaw as RawPages};

#[cfg(target_family = "wasm")]
pub use super::heap::{Pages, Pages as RawPages};

/// Zeroed memory, in huge pages where the system has them: they need fewer faults and miss the TLB less.
pub fn pages(bytes: usize) -> Result<Pages> {
    let map =
        Pages::map_anon(bytes).with_context(|| format!("cannot allocate {} MiB", bytes >> 20))?;
    #[cfg(target_os = "linux")]
    if let Err(error) = map.advise(memmap2::Advice::HugePage) {
        log::debug!("no huge pages: {error}");
    }
    Ok(map)
}

/// Zeroed atomic words that start a cache line. A page costs nothing until it is first touched.
pub struct SharedWords(RawPages);

impl SharedWords {
    #[cfg_attr(target_family = "wasm", expect(clippy::useless_conversion))]
    pub fn new(bytes: usize) -> Result<Self> {
        Ok(Self(RawPages::from(pages(bytes)?)))
    }

    /// Zeroes every word. It writes only the non-zero ones, so untouched pages stay unallocated.
    pub fn clear(&self) {
        for word in self.iter().filter(|word| word.load(Relaxed) != 0) {
            word.store(0, Relaxed);
        }
    }
}

impl Deref for SharedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is writable, aligned and zeroed, lives as long as `self`, and is
        // reached only as these atomics.
        unsafe {
            std::slice::from_raw_parts(
                self.0.as_mut_ptr().cast(),
                self.0.len() / size_of::<AtomicU64>(),
            )
        }
    }
}

/// Starts loading the cache line that holds `value`, which need not exist.
#[inline(always)]
pub fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch changes no state, and every x86-64 has it.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no state, and never faults.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}
