//! Zeroed pages for WebAssembly, which cannot map any.
//!
//! They come straight from growing the memory. The allocator would write zeros over them, so that a
//! table would cost its whole size, and a tenth of a second, before its first use.

use std::arch::wasm32::memory_grow;
use std::io::{ErrorKind, Result};
use std::ops::{Deref, DerefMut, Range};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

const PAGE_BYTES: usize = 64 << 10;

/// Whether each page is free to be used again, since the memory never shrinks.
fn free_pages() -> MutexGuard<'static, Vec<bool>> {
    static FREE: Mutex<Vec<bool>> = Mutex::new(Vec::new());
    FREE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first of `count` free pages in a row, which are then taken.
fn reuse(count: usize) -> Option<usize> {
    let mut free = free_pages();
    let mut run = 0;
    let last = free.iter().position(|&is_free| {
        run = if is_free { run + 1 } else { 0 };
        run == count
    })?;
    free[last + 1 - count..=last].fill(false);
    Some(last + 1 - count)
}

/// It stands in for the maps of `memmap2`, and has their methods.
pub struct Pages {
    pages: Range<usize>,
    length: usize,
}

impl Pages {
    pub fn map_anon(length: usize) -> Result<Self> {
        let count = length.div_ceil(PAGE_BYTES).max(1);
        let reused = reuse(count);
        let first = match reused {
            Some(first) => first,
            // No slice may be longer than this.
            None if length > isize::MAX as usize => usize::MAX,
            None => memory_grow::<0>(count),
        };
        if first == usize::MAX {
            return Err(ErrorKind::OutOfMemory.into());
        }
        let mut pages = Self {
            pages: first..first + count,
            length,
        };
        if reused.is_some() {
            pages.fill(0);
        }
        Ok(pages)
    }

    pub fn as_mut_ptr(&self) -> *mut u8 {
        ptr::with_exposed_provenance_mut(self.pages.start * PAGE_BYTES)
    }

    pub fn len(&self) -> usize {
        self.length
    }
}

impl Deref for Pages {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        // SAFETY: the pages exist, hold so many bytes, and belong to nothing else.
        unsafe { slice::from_raw_parts(self.as_mut_ptr(), self.length) }
    }
}

impl DerefMut for Pages {
    fn deref_mut(&mut self) -> &mut [u8] {
        // SAFETY: as above, and `self` is borrowed alone.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr(), self.length) }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        let mut free = free_pages();
        let length = free.len().max(self.pages.end);
        free.resize(length, false);
        free[self.pages.clone()].fill(true);
    }
}
