//! One block of scratch memory cut into parts.
//!
//! Byte counts saturate, so one that overflows is refused like any other that is too large.

use gpumat_core::Result;
use gpumat_core::backend::{Buffer, Scratch};

use crate::device::CpuStream;
use crate::memory::CpuBuffer;

/// Each part starts on a cache line, which is also the widest vector.
const ALIGNMENT: usize = 64;

/// A block of at least this many bytes: the previous call's if it is large enough.
pub fn kept<'a>(
    stream: &CpuStream,
    scratch: &'a mut Scratch,
    bytes: usize,
) -> Result<&'a mut [u8]> {
    let kept = scratch.get::<Option<CpuBuffer>>();
    // A block that is too small goes first, since both may not fit.
    let block = match kept.take().filter(|block| block.bytes() >= bytes) {
        Some(block) => block,
        None => stream.buffer(bytes)?,
    };
    Ok(kept.insert(block).bytes_mut())
}

/// The bytes of a part with as many elements as the product of `shape`.
pub fn bytes_of<T>(shape: &[usize]) -> usize {
    shape.iter().fold(size_of::<T>(), |bytes, &count| bytes.saturating_mul(count))
}

/// The bytes of a block with these parts.
pub fn total<const N: usize>(parts: [usize; N]) -> usize {
    let padded = |bytes: usize| bytes.checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX);
    parts.into_iter().map(padded).fold(0, usize::saturating_add)
}

/// Cuts up a block of at least [`total`] bytes. The parts hold whatever was there before.
pub fn split<const N: usize>(mut block: &mut [u8], parts: [usize; N]) -> [&mut [u8]; N] {
    parts.map(|bytes| {
        let part;
        (part, block) = std::mem::take(&mut block).split_at_mut(total([bytes]));
        &mut part[..bytes]
    })
}
