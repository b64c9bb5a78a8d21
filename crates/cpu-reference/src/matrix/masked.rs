use fearless_simd::prelude::*;
use gpumat_core::RawMat;

use crate::cache::prefetch;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut, rows_to_join};
use crate::simd::{MAX_LANES, dispatch_shuffles, runs};

pub(super) fn copy(stream: &CpuStream, src: &RawMat, mask: &RawMat, dst: &mut RawMat) {
    let joined = rows_to_join([src, mask, dst]);
    let (pixel_bytes, src) = (src.pixel_type().bytes(), Rows::of(src).joined(joined));
    write_selected(stream, &|y| src.row(y), (pixel_bytes, src.pitch()), joined, mask, dst);
}

pub(super) fn fill(stream: &CpuStream, pixel: &[u8], mask: &RawMat, dst: &mut RawMat) {
    let pattern = pixel.repeat(MAX_LANES.min(dst.width()));
    write_selected(stream, &|_| &pattern, (0, 0), 1, mask, dst);
}

/// The pixels from `x` on come from `src_row(y)[x * src_step..]`.
fn write_selected<'a>(
    stream: &CpuStream,
    src_row: &(dyn Fn(usize) -> &'a [u8] + Sync),
    (src_step, src_pitch): (usize, isize),
    joined: usize,
    mask: &RawMat,
    dst: &mut RawMat,
) {
    let (pixel_bytes, mask) = (dst.pixel_type().bytes(), Rows::of(mask).joined(joined));
    let owners = stream.tables.get(pixel_bytes, || {
        Owners((0..MAX_LANES * pixel_bytes).map(|byte| (byte / pixel_bytes) as u8).collect())
    });
    let blend = Blend {
        owners: &owners.0,
        pixel_bytes,
        src_step,
        pitches: [src_pitch, (dst.pitch() * joined) as isize],
    };
    RowsMut::of(dst).joined(joined).par_rows(1, |y, row| {
        let (src, mask) = (src_row(y), mask.row(y));
        dispatch_shuffles!(stream.simd, simd => blend.row(simd, src, mask, row));
    });
}

/// The pixel that each byte of a block belongs to. A block has a vector of the mask.
struct Owners(Vec<u8>);

#[derive(Clone, Copy)]
struct Blend<'a> {
    owners: &'a [u8],
    pixel_bytes: usize,
    src_step: usize,
    /// Of the source and the output. What a row selects, the next mostly does too.
    pitches: [isize; 2],
}

impl Blend<'_> {
    #[inline(always)]
    fn row<S: Simd>(self, simd: S, src: &[u8], mask: &[u8], dst: &mut [u8]) {
        let (lanes, bytes) = (S::u8s::LEN, self.pixel_bytes);
        if mask.len() < lanes {
            for x in (0..mask.len()).filter(|&x| mask[x] != 0) {
                dst[x * bytes..][..bytes].copy_from_slice(&src[x * self.src_step..][..bytes]);
            }
            return;
        }
        // The last block overlaps the one before, whose pixels it merely writes again.
        for x in runs(0..mask.len(), lanes) {
            let mask = S::u8s::from_slice(simd, &mask[x..][..lanes]);
            if mask.simd_eq(0).all_true() {
                continue;
            }
            let new = src[x * self.src_step..].chunks_exact(lanes);
            let old = dst[x * bytes..][..lanes * bytes].chunks_exact_mut(lanes);
            for ((old, new), owners) in old.zip(new).zip(self.owners.chunks_exact(lanes)) {
                prefetch(old, self.pitches[1]);
                prefetch(new, self.pitches[0]);
                let kept = mask.swizzle_dyn(S::u8s::from_slice(simd, owners)).simd_eq(0);
                kept.select(S::u8s::from_slice(simd, old), S::u8s::from_slice(simd, new))
                    .store_slice(old);
            }
        }
    }
}
