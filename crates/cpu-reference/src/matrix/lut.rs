use std::array;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::matrix::LUT_ENTRIES;

use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch};

type Tables<'a> = Rows<'a, [u8; LUT_ENTRIES]>;

pub(super) fn look_up(simd: Level, src: Option<&RawMat>, tables: &RawMat, dst: &mut RawMat) {
    let (src, tables) = (src.map(Rows::of), Tables::of(tables));
    RowsMut::of(dst).par_bands(2, |first, mut band| {
        for y in 0..band.height() {
            let (src, dst) = (src.map(|src| src.row(first + y)), band.row(y));
            match tables.height() {
                1 => look_up_row::<1>(simd, src, tables, dst),
                2 => look_up_row::<2>(simd, src, tables, dst),
                3 => look_up_row::<3>(simd, src, tables, dst),
                4 => look_up_row::<4>(simd, src, tables, dst),
                count => {
                    for (x, channel) in (0..dst.len()).zip((0..count).cycle()) {
                        dst[x] = tables.row(channel)[0][usize::from(src.unwrap_or(dst)[x])];
                    }
                }
            }
        }
    });
}

fn look_up_row<const N: usize>(
    simd: Level,
    src: Option<&[u8]>,
    tables: Tables<'_>,
    dst: &mut [u8],
) {
    let tables: [_; N] = array::from_fn(|channel| &tables.row(channel)[0]);
    let done = dispatch!(simd, simd => look_up_vectors(simd, src, tables, dst));
    let entries = |pixel: [u8; N]| array::from_fn(|c| tables[c][usize::from(pixel[c])]);
    let rest = dst[done..].as_chunks_mut().0.iter_mut();
    match src {
        Some(src) => rest.zip(src[done..].as_chunks().0).for_each(|(to, it)| *to = entries(*it)),
        None => rest.for_each(|pixel| *pixel = entries(*pixel)),
    }
}

/// Returns the bytes that it has done: none unless four vectors hold a table.
#[inline(always)]
fn look_up_vectors<S: Simd, const N: usize>(
    simd: S,
    src: Option<&[u8]>,
    tables: [&[u8; LUT_ENTRIES]; N],
    dst: &mut [u8],
) -> usize {
    if S::u8s::LEN != MAX_LANES {
        return 0;
    }
    let bytes = dst.len() - dst.len() % (N * MAX_LANES);
    for block in (0..bytes).step_by(N * MAX_LANES) {
        for start in (0..N).map(|vector| vector * MAX_LANES) {
            let values =
                S::u8s::from_slice(simd, &src.unwrap_or(dst)[block + start..][..MAX_LANES]);
            let channels = S::u8s::from_fn(simd, |lane| ((start + lane) % N) as u8);
            let mut result = entries(simd, tables[0], values);
            for (channel, table) in tables.iter().enumerate().skip(1) {
                result =
                    channels.simd_eq(channel as u8).select(entries(simd, table, values), result);
            }
            result.store_slice(&mut dst[block + start..][..MAX_LANES]);
        }
    }
    bytes
}

#[inline(always)]
fn entries<S: Simd>(simd: S, table: &[u8; LUT_ENTRIES], values: S::u8s) -> S::u8s {
    let (quarters, _) = table.as_chunks::<MAX_LANES>();
    let low = S::u8s::from_slice(simd, &quarters[0])
        .concat_swizzle_dyn(S::u8s::from_slice(simd, &quarters[1]), values & 127);
    let high = S::u8s::from_slice(simd, &quarters[2])
        .concat_swizzle_dyn(S::u8s::from_slice(simd, &quarters[3]), values & 127);
    values.simd_lt(128).select(low, high)
}
