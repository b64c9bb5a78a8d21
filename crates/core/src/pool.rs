//! The books of a backend's memory: what is in use, and what is kept to be used again.

use std::mem;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Result;

/// Keeps blocks that were given back, up to a limit, so that a video loop allocates nothing.
///
/// Freeing a block can wait for its work, so none is dropped while the lock is held.
pub struct BlockPool<B> {
    books: Mutex<Books<B>>,
    max_bytes: usize,
    max_blocks: usize,
    total_bytes: u64,
    is_exact: bool,
}

struct Books<B> {
    /// Each with its size, the oldest first.
    spare: Vec<(B, usize)>,
    spare_bytes: usize,
    used_bytes: usize,
}

impl<B> Books<B> {
    fn remove(&mut self, index: usize) -> (B, usize) {
        let spare = self.spare.remove(index);
        self.spare_bytes -= spare.1;
        spare
    }
}

impl<B> BlockPool<B> {
    /// A pool that keeps at most this many spare bytes and blocks, of a device's total.
    pub fn new(max_bytes: usize, max_blocks: usize, total_bytes: Option<u64>) -> Self {
        let is_exact = std::env::var_os("GPUMAT_EXACT_MEMORY").is_some();
        Self {
            books: Mutex::new(Books { spare: Vec::new(), spare_bytes: 0, used_bytes: 0 }),
            max_bytes,
            max_blocks: if is_exact { 0 } else { max_blocks },
            total_bytes: total_bytes.unwrap_or(u64::MAX),
            is_exact,
        }
    }

    /// Whether `GPUMAT_EXACT_MEMORY` is set. Memory is then neither reused nor rounded up, so that a
    /// sanitizer sees each access outside an allocation, and each read of what was never written.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    fn books(&self) -> MutexGuard<'_, Books<B>> {
        self.books.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The bytes in use, and the spare ones.
    pub fn used_and_pooled(&self) -> (u64, u64) {
        let books = self.books();
        (books.used_bytes as u64, books.spare_bytes as u64)
    }

    /// Frees the spare blocks.
    pub fn release(&self) {
        let mut books = self.books();
        books.spare_bytes = 0;
        let spare = mem::take(&mut books.spare);
        drop(books);
        drop(spare);
    }

    /// A spare block of `bytes` or a little more, or else a new one of `bytes` from `allocate`. Both
    /// give `None` if memory has run out.
    ///
    /// A block that is not `is_idle` would chain its new owner to another stream. The oldest of many
    /// is probably done, though, and taking it keeps a producer and a consumer from piling them up.
    pub fn take(
        &self,
        bytes: usize,
        is_idle: impl Fn(&B) -> bool,
        allocate: impl Fn() -> Result<Option<B>>,
    ) -> Result<Option<B>> {
        const BUSY_BLOCKS_TO_SKIP: usize = 3;
        let mut books = self.books();
        let sizes = bytes..=bytes.saturating_add(bytes / 4);
        let fitting = || (0..books.spare.len()).filter(|&it| sizes.contains(&books.spare[it].1));
        let idle = fitting().rfind(|&it| is_idle(&books.spare[it].0));
        let oldest = || fitting().next().filter(|_| fitting().count() > BUSY_BLOCKS_TO_SKIP);
        if let Some(index) = idle.or_else(oldest) {
            let (block, bytes) = books.remove(index);
            books.used_bytes += bytes;
            return Ok(Some(block));
        }
        drop(books);

        // Some systems promise any amount, and fail or are killed only when it is used.
        let attempt = || {
            let (used, pooled) = self.used_and_pooled();
            let fits = bytes as u64 <= self.total_bytes.saturating_sub(used + pooled);
            if fits { allocate() } else { Ok(None) }
        };
        let mut block = attempt()?;
        if block.is_none() {
            self.release();
            block = attempt()?;
        }
        Ok(block.inspect(|_| self.books().used_bytes += bytes))
    }

    /// Takes back a block from [`Self::take`], which has this many bytes.
    pub fn give_back(&self, block: B, bytes: usize) {
        let mut evicted = Vec::new();
        let mut books = self.books();
        books.used_bytes -= bytes;
        if bytes > self.max_bytes {
            evicted.push(block);
        } else {
            books.spare_bytes += bytes;
            books.spare.push((block, bytes));
        }
        while books.spare_bytes > self.max_bytes || books.spare.len() > self.max_blocks {
            evicted.push(books.remove(0).0);
        }
        drop(books);
    }
}
