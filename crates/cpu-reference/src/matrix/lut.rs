use std::array;

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::RawMat;
use gpumat_core::matrix::LUT_ENTRIES;

use crate::cache::prefetch_ahead;
use crate::rows::{Rows, RowsMut, rows_to_join};
use crate::simd::{MAX_LANES, dispatch, load_at, vector_bytes};

type Table = [u8; LUT_ENTRIES];

/// A vector is looked up in every table, so with more of them single bytes are quicker.
const MAX_VECTOR_TABLES: usize = 12;
/// The vectors that share the loads of a table.
const BATCH: usize = 4;
/// The bytes that are stored together, and the pixels of a group.
const WORD: usize = 4;
/// The groups that are passed over while they are in the first cache.
const RUN_GROUPS: usize = 64;

/// Without `src`, it works in place.
pub(super) fn look_up(simd: Level, src: Option<&RawMat>, tables: &RawMat, dst: &mut RawMat) {
    let joined = rows_to_join(src.into_iter().chain([&*dst]));
    let (src, rows) = (src.map(|src| Rows::of(src).joined(joined)), Rows::<Table>::of(tables));
    let tables: &[_] = &(0..rows.height()).map(|channel| &rows.row(channel)[0]).collect::<Vec<_>>();
    let in_vectors = vector_bytes(simd) == MAX_LANES && tables.len() <= MAX_VECTOR_TABLES;
    let channels = array::from_fn(|byte| (byte % tables.len()) as u8);
    RowsMut::of(dst).joined(joined).par_rows(if in_vectors { 2 } else { 8 }, |y, dst| {
        let src = src.map(|src| src.row(y));
        match tables.len() {
            _ if in_vectors && dst.len() >= MAX_LANES => {
                dispatch!(simd, simd => look_up_vectors(simd, src, tables, &channels, dst))
            }
            1 => look_up_pixels::<1>(src, tables, dst),
            2 => look_up_pixels::<2>(src, tables, dst),
            3 => look_up_pixels::<3>(src, tables, dst),
            4 => look_up_pixels::<4>(src, tables, dst),
            _ => look_up_strided(src, tables, dst),
        }
    });
}

fn look_up_pixels<const N: usize>(src: Option<&[u8]>, tables: &[&Table], dst: &mut [u8]) {
    let tables: [_; N] = array::from_fn(|channel| tables[channel]);
    let entries = |pixel: [u8; N]| array::from_fn(|c| tables[c][usize::from(pixel[c])]);
    let pixels = dst.as_chunks_mut().0.iter_mut();
    match src {
        Some(src) => pixels.zip(src.as_chunks().0).for_each(|(to, it)| *to = entries(*it)),
        None => pixels.for_each(|pixel| *pixel = entries(*pixel)),
    }
}

/// For any number of channels. Each word of a group of pixels has the same tables in every group, so
/// a pass over that word keeps them in registers.
fn look_up_strided(src: Option<&[u8]>, tables: &[&Table], dst: &mut [u8]) {
    let group_bytes = WORD * tables.len();
    let run_bytes = RUN_GROUPS * group_bytes;
    for (start, run) in (0..).step_by(run_bytes).zip(dst.chunks_mut(run_bytes)) {
        prefetch_ahead(run);
        if let Some(src) = src {
            let src = &src[start..][..run.len()];
            prefetch_ahead(src);
            run.copy_from_slice(src);
        }
        let (words, rest) = run.as_chunks_mut::<WORD>();
        let mut in_turn = tables.iter().cycle();
        for first in 0..tables.len() {
            let own: [_; WORD] = array::from_fn(|_| *in_turn.next().unwrap_or(&tables[0]));
            let mut index = first;
            while let Some(word) = words.get_mut(index) {
                *word = array::from_fn(|byte| own[byte][usize::from(word[byte])]);
                index += tables.len();
            }
        }
        for (value, table) in rest.iter_mut().rev().zip(tables.iter().rev()) {
            *value = table[usize::from(*value)];
        }
    }
}

/// For a row of at least one of the widest vectors, of which four hold a table. `channels` has the
/// channel of each of its first bytes.
#[inline(always)]
fn look_up_vectors<S: Simd>(
    simd: S,
    src: Option<&[u8]>,
    tables: &[&Table],
    channels: &[u8; MAX_LANES + MAX_VECTOR_TABLES],
    dst: &mut [u8],
) {
    if const { S::u8s::LEN != MAX_LANES } {
        unreachable!("only the widest vectors are chosen");
    }
    // Vectors that would pass the end all overlap the one before, as it was before it was replaced.
    let (last, count) = (dst.len() - MAX_LANES, tables.len() as u32);
    let last_values: S::u8s = load_at(simd, src.unwrap_or(dst), last);
    for first in (0..dst.len()).step_by(BATCH * MAX_LANES) {
        let (mut values, mut owners) = ([last_values; BATCH], [last_values; BATCH]);
        let starts: [_; BATCH] = array::from_fn(|index| last.min(first + index * MAX_LANES));
        for (index, start) in starts.into_iter().enumerate() {
            if start < last {
                values[index] = load_at(simd, src.unwrap_or(dst), start);
                prefetch_ahead(&src.unwrap_or(dst)[start..][..MAX_LANES]);
                prefetch_ahead(&dst[start..][..MAX_LANES]);
            }
            if count > 1 {
                owners[index] = load_at(simd, channels, start % count as usize);
            }
        }
        let mut results = values;
        for (channel, table) in tables.iter().enumerate() {
            for index in 0..BATCH {
                let found = entries(simd, table, values[index]);
                results[index] = if channel == 0 {
                    found
                } else {
                    owners[index].simd_eq(channel as u8).select(found, results[index])
                };
            }
        }
        for (result, start) in results.into_iter().zip(starts) {
            result.store_slice(&mut dst[start..][..MAX_LANES]);
        }
    }
}

#[inline(always)]
fn entries<S: Simd>(simd: S, table: &Table, values: S::u8s) -> S::u8s {
    let (quarters, _) = table.as_chunks::<MAX_LANES>();
    let low = S::u8s::from_slice(simd, &quarters[0])
        .concat_swizzle_dyn(S::u8s::from_slice(simd, &quarters[1]), values & 127);
    let high = S::u8s::from_slice(simd, &quarters[2])
        .concat_swizzle_dyn(S::u8s::from_slice(simd, &quarters[3]), values & 127);
    values.simd_lt(128).select(low, high)
}
