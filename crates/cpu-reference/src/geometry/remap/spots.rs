//! Where the taps of a chunk's points lie, once they are pulled inside the source.
#![allow(unsafe_code, reason = "these are the SIMD gathers, whose offsets are clamped beforehand")]

use bytemuck::Pod;
use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::PixelType;
use gpumat_core::geometry::COORDINATE_BITS;

use super::blend::bytes_read;
use super::{CHUNK, GROUP, Plane};
use crate::cache::prefetch;
use crate::rows::Rows;
use crate::simd::dispatch;

/// The part of a source where all of a point's taps can be read without the border.
#[derive(Clone, Copy)]
pub(super) struct Inside<'a> {
    rows: Rows<'a, u8>,
    taps: usize,
    /// From the first tap of a row.
    bytes_read: usize,
    pixel_bytes: usize,
    is_float: bool,
    /// The last column and row of a first tap.
    last: [i32; 2],
}

impl<'a> Inside<'a> {
    /// `None` if the source is too small to have one.
    pub(super) fn new(rows: Rows<'a, u8>, pixel_type: PixelType, taps: usize) -> Option<Self> {
        // Coordinates in 2048ths must fit an i32, and offsets a u32.
        const MAX_SIDE: usize = 1 << 19;
        let (pixel_bytes, bytes_read) = (pixel_type.bytes(), bytes_read(pixel_type, taps));
        let height = rows.height().min(u32::MAX as usize / rows.pitch() as usize);
        let last = [
            rows.width().checked_sub(bytes_read.div_ceil(pixel_bytes))?,
            height.checked_sub(taps)?,
        ];
        let last = last.map(|last| last.min(MAX_SIDE) as i32);
        Some(Self {
            rows,
            taps,
            bytes_read,
            pixel_bytes,
            is_float: pixel_type.depth().is_float(),
            last,
        })
    }
}

#[repr(C, align(64))]
pub(super) struct Spots<'a> {
    /// Of x and of y: in 2048ths for an image of integers, and else the bits of an f32.
    pub(super) fractions: [Plane; 2],
    /// Of each first tap, as a u32.
    offsets: Plane,
    inside: Inside<'a>,
    groups: usize,
}

impl<'a> Spots<'a> {
    pub(super) fn new(inside: &Inside<'a>) -> Self {
        Self { fractions: [[0; CHUNK]; 2], offsets: [0; CHUNK], inside: *inside, groups: 0 }
    }

    /// The points that were located, which are whole groups.
    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.groups.min(CHUNK / GROUP) * GROUP
    }

    /// Takes at least the first `count` points, and returns a bit for each that it had to move.
    pub(super) fn locate(
        &mut self,
        simd: Level,
        xs: &[f32; CHUNK],
        ys: &[f32; CHUNK],
        count: usize,
    ) -> u128 {
        const STEPS: i32 = 1 << COORDINATE_BITS;
        self.groups = count.div_ceil(GROUP);
        dispatch!(simd, simd => match (self.inside.taps, self.inside.is_float) {
            (1, _) => self.locate_with(simd, [xs, ys], #[inline(always)] |at| {
                let nearest = at.round_ties_even().to_int();
                (nearest, nearest)
            }),
            (_, true) => self.locate_with(simd, [xs, ys], #[inline(always)] |at| {
                (at.to_int(), (at - at.floor()).bitcast())
            }),
            (_, false) => self.locate_with(simd, [xs, ys], #[inline(always)] |at| {
                let steps = to_integers(simd, (at * STEPS as f32).round_ties_even());
                (steps >> COORDINATE_BITS, steps & (STEPS - 1))
            }),
        })
    }

    /// `split` gives the pixel and the fraction of a coordinate that is not negative.
    #[inline(always)]
    fn locate_with<S: Simd>(
        &mut self,
        simd: S,
        coordinates: [&[f32; CHUNK]; 2],
        split: impl Fn(S::f32s) -> (S::i32s, S::i32s),
    ) -> u128 {
        let Inside { rows, taps, pixel_bytes, last, .. } = self.inside;
        let (lanes, before) = (S::f32s::LEN, taps as i32 / 4);
        // Rounding must not reach the next pixel.
        let spare = if taps == 1 { 0.4375 } else { 0.9375 };
        let (least, strides) = (before as f32, [pixel_bytes as i32, rows.pitch() as i32]);
        let mut moved = [0_u64; 2];
        for (half, moved) in moved.iter_mut().enumerate() {
            for lane in
                (0..self.count().saturating_sub(half * CHUNK / 2).min(CHUNK / 2)).step_by(lanes)
            {
                let start = half * CHUNK / 2 + lane;
                let mut offset = S::i32s::splat(simd, 0);
                let mut stays = S::mask32s::splat(simd, true);
                for axis in 0..2 {
                    let at = S::f32s::from_slice(simd, &coordinates[axis][start..][..lanes]);
                    let is_inside =
                        at.simd_ge(least) & at.simd_le(least + last[axis] as f32 + spare);
                    let (base, fraction) = split(is_inside.select(at, S::f32s::splat(simd, least)));
                    fraction.store_slice(&mut self.fractions[axis][start..][..lanes]);
                    offset += (base - before) * strides[axis];
                    stays &= is_inside;
                }
                offset.store_slice(&mut self.offsets[start..][..lanes]);
                *moved |= (!stays).to_bitmask() << lane;
            }
        }
        u128::from(moved[0]) | u128::from(moved[1]) << 64
    }

    /// Starts to fetch the source a little below the taps, which later output rows are likely to read.
    pub(super) fn prefetch_below(&self) {
        let Inside { rows, taps, pixel_bytes, .. } = self.inside;
        let (first_row, below) = (rows.row(0), (taps as isize + 3) * rows.pitch());
        let step = if pixel_bytes == 1 { GROUP } else { (32 / pixel_bytes).min(8) };
        for &offset in self.offsets[..self.count()].iter().step_by(step) {
            prefetch(first_row, offset as u32 as isize + below);
        }
    }

    /// Reads the `T` that starts at a point's tap, given the point, one of `ROWS` rows of taps and one of
    /// `COLUMNS` columns.
    #[inline(always)]
    pub(super) fn reader<T: Pod, const ROWS: usize, const COLUMNS: usize>(
        &self,
    ) -> impl Fn(usize, usize, usize) -> T {
        let Inside { rows, taps, bytes_read, pixel_bytes, .. } = self.inside;
        assert!(ROWS <= taps && (COLUMNS - 1) * pixel_bytes + size_of::<T>() <= bytes_read);
        let (start, pitch, offsets) = (rows.start(), rows.pitch() as usize, &self.offsets);
        #[inline(always)]
        move |point, row, column| {
            let tap = row % ROWS * pitch + column % COLUMNS * pixel_bytes;
            // SAFETY: an offset is that of a first tap up to `last`, which leaves room for all taps.
            unsafe {
                start.add(tap).add(offsets[point] as u32 as usize).cast::<T>().read_unaligned()
            }
        }
    }
}

#[inline(always)]
fn to_integers<S: Simd>(_: S, whole: S::f32s) -> S::i32s {
    whole.to_int()
}
