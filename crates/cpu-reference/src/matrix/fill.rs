use gpumat_core::RawMat;

use crate::rows::RowsMut;

/// Enough for a copy to reach its full speed, and little enough to stay in the nearest cache.
const PATTERN_BYTES: usize = 8 << 10;

/// A pixel, ready to be written many times over.
pub(super) enum Pattern {
    Byte(u8),
    Pixels(Vec<u8>),
}

impl Pattern {
    /// `width` is the most pixels that it will write at once.
    pub(super) fn new(pixel: &[u8], width: usize) -> Self {
        if pixel.iter().all(|&byte| byte == pixel[0]) {
            return Self::Byte(pixel[0]);
        }
        Self::Pixels(pixel.repeat(width.clamp(1, PATTERN_BYTES / pixel.len())))
    }

    #[inline]
    pub(super) fn write(&self, pixels: &mut [u8]) {
        match self {
            Self::Byte(byte) => pixels.fill(*byte),
            Self::Pixels(pattern) => pixels
                .chunks_mut(pattern.len())
                .for_each(|part| part.copy_from_slice(&pattern[..part.len()])),
        }
    }
}

pub(super) fn fill(pixel: &[u8], dst: &mut RawMat) {
    let pattern = Pattern::new(pixel, dst.width());
    RowsMut::of(dst).par_runs(1, &|_, _, run| pattern.write(run));
}
