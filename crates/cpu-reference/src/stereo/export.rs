//! A disparity map as colours or as numbers.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use gpumat_core::matrix::limits_of;
use gpumat_core::stereo::{DisparityExport, DisparityScale, INVALID_DISPARITY, Palette};
use gpumat_core::{Depth, RawMat};

use crate::cache::prefetch_ahead;
use crate::rows::{Rows, RowsMut};
use crate::simd::{dispatch, map};

const OPAQUE_BLACK: [u8; 4] = [0, 0, 0, 255];
/// The pixels between two requests for the memory ahead.
const PIECE: usize = 512;

/// The colour of each of the 65,536 values.
pub fn colors(palette: Palette, scale: DisparityScale) -> Vec<[u8; 4]> {
    let mut table = vec![OPAQUE_BLACK; 1 << 16];
    let (colors, lowest) = (palette.colors(scale), scale.lowest_step());
    for steps in INVALID_DISPARITY + 1..=i16::MAX {
        let index = (i32::from(steps) - lowest).clamp(0, colors.len() as i32 - 1);
        table[usize::from(steps.cast_unsigned())] = colors[index as usize];
    }
    table
}

pub fn pixels<T: Pod + Into<i16> + Sync>(
    simd: Level,
    src: Rows<'_, T>,
    scale: DisparityScale,
    dst: RowsMut<'_, f32>,
) {
    /// As arguments they are known not to overlap.
    #[inline(always)]
    fn convert<T: Pod + Into<i16>>(steps: &[T], step: f32, pixels: &mut [f32]) {
        for (pixels, &steps) in pixels.iter_mut().zip(steps) {
            let steps: i16 = steps.into();
            *pixels = if steps == INVALID_DISPARITY { f32::NAN } else { f32::from(steps) * step };
        }
    }
    // Exact, since a unit is a power of two.
    let step = 1.0 / scale.unit() as f32;
    dst.par_rows(1, |y, row| dispatch!(simd, _simd => convert(src.row(y), step, row)));
}

/// Whether [`scaled`] can do it: from i16 to small integers, with products that an f32 holds.
pub fn is_exact_in_f32(from: Depth, export: &DisparityExport) -> bool {
    let factor = export.per_step as f32;
    from == Depth::I16
        && !export.depth.is_float()
        && export.depth.bytes() <= 2
        && f64::from(factor) == export.per_step
        && factor.to_bits().trailing_zeros() >= i16::BITS - 1
}

/// What the export's table holds, computed in vectors.
pub fn scaled(simd: Level, src: &RawMat, export: &DisparityExport, dst: &mut RawMat) {
    /// Adding it rounds to an integer, which then is the sum's low bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let [low, high] = limits_of(export.depth).map(|limit| limit as f32);
    let (factor, invalid) = (export.per_step as f32, export.invalid as f32);
    let integer = move |steps: i16| {
        let value = if steps == INVALID_DISPARITY { invalid } else { f32::from(steps) * factor };
        // Written like this, each limit is one instruction.
        let above = if value > low { value } else { low };
        (if above < high { above } else { high } + ROUNDER).to_bits()
    };
    let (src, bytes) = (Rows::<i16>::of(src), export.depth.bytes());
    RowsMut::of(dst).par_runs(2, &|y, pixels, results| {
        let pieces = src.row(y)[pixels].chunks(PIECE).zip(results.chunks_mut(PIECE * bytes));
        for (steps, results) in pieces {
            prefetch_ahead(cast_slice(steps));
            match bytes {
                1 => map(simd, steps, results, move |it| integer(it) as u8),
                _ => map(simd, steps, cast_slice_mut(results), move |it| integer(it) as u16),
            }
        }
    });
}

/// `table` has a pixel of `dst` for each of the 65,536 values.
pub fn by_table(src: &RawMat, table: &[u8], dst: &mut RawMat) {
    let look_up = match dst.pixel_type().bytes() {
        1 => look_up::<1>,
        2 => look_up::<2>,
        4 => look_up::<4>,
        _ => look_up::<8>,
    };
    look_up(src, table, dst);
}

fn look_up<const N: usize>(src: &RawMat, table: &[u8], dst: &mut RawMat) {
    #[inline(always)]
    fn each<T: Copy + Into<usize>, P: Copy>(values: &[T], table: &[P], results: &mut [P]) {
        let table = &table[..1 << 16];
        results.iter_mut().zip(values).for_each(|(result, &value)| *result = table[value.into()]);
    }
    let (is_bytes, src) = (src.depth() == Depth::U8, Rows::<u8>::of(src));
    RowsMut::<[u8; N]>::of(dst).par_rows(8_usize.div_ceil(N), |y, row| match is_bytes {
        true => each(src.row(y), table.as_chunks().0, row),
        false => each::<u16, _>(cast_slice(src.row(y)), table.as_chunks().0, row),
    });
}
