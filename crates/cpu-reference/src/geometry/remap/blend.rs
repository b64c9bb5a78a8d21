//! Samples the points of a chunk inside the source. Small pixels are gathered and blended with a pixel
//! in each lane. Large ones are blended one by one, with a channel in each lane.

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, i16x8, i16x16, i32x4, i32x8};
use gpumat_core::{Depth, PixelType};

use super::spots::Spots;
use super::weights::{CubicTable, cubic_weights_for, split_words, weights};
use super::{CHUNK, Plane, with_pixel_bytes};
use crate::geometry::{lowering_bit, weighed};
use crate::simd::dispatch;

/// What a store may write past a chunk's pixels.
pub(super) const OVERRUN: usize = 64;

/// What a store does write past them.
fn overrun(pixel_type: PixelType) -> usize {
    match (pixel_type.depth().bytes(), pixel_type.channels()) {
        (_, 1 | 4) | (1, 2) => 0,
        _ => OVERRUN,
    }
}

/// The bytes that sampling reads in each row of taps.
pub(super) fn bytes_read(pixel_type: PixelType, taps: usize) -> usize {
    match (taps, pixel_type.depth().bytes(), pixel_type.channels()) {
        (1, ..) => pixel_type.bytes().next_power_of_two(),
        (_, 1, _) | (_, _, 1) => 4 * window_words(taps * pixel_type.bytes()),
        (_, bytes, _) => (taps - 1) * pixel_type.bytes() + 4 * bytes,
    }
}

const fn window_words(bytes: usize) -> usize {
    bytes.div_ceil(4).next_power_of_two()
}

/// For each row of taps, the words of each point's window. Or for each tap, its two weights.
#[repr(align(64))]
struct Scratch([[Plane; 4]; 4]);

pub(super) struct Blend {
    scratch: Scratch,
    /// For the end of a row.
    spare: [u8; 16 * CHUNK + OVERRUN],
    pixel_type: PixelType,
    taps: usize,
}

impl Blend {
    pub(super) fn new(pixel_type: PixelType, taps: usize) -> Self {
        Self { scratch: Scratch([[[0; CHUNK]; 4]; 4]), spare: [0; _], pixel_type, taps }
    }

    /// Writes the chunk's pixels to the start of the rest of a row, and may spoil the next few.
    pub(super) fn run(&mut self, simd: Level, spots: &Spots<'_>, out: &mut [u8]) {
        let Self { ref mut scratch, ref mut spare, pixel_type, taps } = *self;
        let chunk_bytes = spots.count() * pixel_type.bytes();
        let has_room = out.len() >= chunk_bytes + overrun(pixel_type);
        let (target, depth) = (if has_room { &mut *out } else { &mut *spare }, pixel_type.depth());
        macro_rules! run {
            ($blend:ident, $($constant:literal),*) => {
                match taps {
                    2 => dispatch!(simd, simd => $blend::<_, $($constant,)* 2>(simd, spots, pixel_type, scratch, target)),
                    _ => dispatch!(simd, simd => $blend::<_, $($constant,)* 4>(simd, spots, pixel_type, scratch, target)),
                }
            };
        }
        match (depth, pixel_type.channels()) {
            _ if taps == 1 => with_pixel_bytes!(N = pixel_type.bytes() => {
                copy_nearest::<N, { N.next_power_of_two() }>(spots, target);
            }),
            (Depth::U8, 1) => run!(across_pixels, 1, 1),
            (Depth::U8, 2) => run!(across_pixels, 1, 2),
            (Depth::U8, 3) => run!(across_pixels, 1, 3),
            (Depth::U8, _) => run!(across_pixels, 1, 4),
            (Depth::F32, 1) => run!(across_pixels, 4, 1),
            (Depth::F32, _) => run!(across_channels, 4),
            (_, 1) => run!(across_pixels, 2, 1),
            (_, _) => run!(across_channels, 2),
        }
        if !has_room {
            let bytes = chunk_bytes.min(out.len());
            out[..bytes].copy_from_slice(&spare[..bytes]);
        }
    }
}

/// A pixel of `N` bytes is moved as `PADDED` bytes, which takes one instruction.
fn copy_nearest<const N: usize, const PADDED: usize>(spots: &Spots<'_>, out: &mut [u8]) {
    let (read, out) =
        (spots.reader::<[u8; PADDED], 1, 1>(), &mut out[..N * spots.count() + PADDED - N]);
    for point in 0..spots.count() {
        out[N * point..][..PADDED].copy_from_slice(&read(point, 0, 0));
    }
}

/// Kept apart, because the compiler would turn these loads into slower gather instructions.
#[inline(never)]
fn gather<const WORDS: usize, const TAPS: usize>(spots: &Spots<'_>, windows: &mut [[Plane; 4]; 4]) {
    const UNROLLED: usize = 4;
    let read = spots.reader::<[i32; WORDS], TAPS, 1>();
    for first in (0..spots.count() / UNROLLED).map(|step| step * UNROLLED) {
        for point in first..first + UNROLLED {
            for (row, windows) in windows[..TAPS].iter_mut().enumerate() {
                windows.as_flattened_mut().as_chunks_mut().0[point] = read(point, row, 0);
            }
        }
    }
}

#[inline(always)]
fn across_pixels<S: Simd, const BYTES: usize, const CHANNELS: usize, const TAPS: usize>(
    simd: S,
    spots: &Spots<'_>,
    pixel_type: PixelType,
    Scratch(windows): &mut Scratch,
    out: &mut [u8],
) {
    let (lanes, pixel_bytes) = (S::i32s::LEN, BYTES * CHANNELS);
    let words = window_words(TAPS * pixel_bytes);
    match words {
        1 => gather::<1, TAPS>(spots, windows),
        2 => gather::<2, TAPS>(spots, windows),
        _ => gather::<4, TAPS>(spots, windows),
    }
    let (lowering, cubic) =
        (lowering_bit(pixel_type.depth()), cubic_weights_for(pixel_type.depth()));
    let squeeze = S::u8s::from_fn(simd, |byte| {
        ((byte / pixel_bytes * 4 + byte % pixel_bytes) % (4 * lanes)) as u8
    });
    for vector in 0..spots.count() / lanes {
        let start = vector * lanes;
        let across = weights::<S, BYTES, TAPS>(simd, &spots.fractions[0][start..], cubic);
        let down = weights::<S, BYTES, TAPS>(simd, &spots.fractions[1][start..], cubic);
        let mut sums = [S::i32s::splat(simd, [0, 1 << 21, 1 << 14, 0, 0][BYTES]); CHANNELS];
        for (row, weight) in windows.iter().zip(down) {
            let window = split_words(simd, &row.as_flattened()[start * words..], words);
            for (channel, sum) in sums.iter_mut().enumerate() {
                let row_sum = blend_window::<S, BYTES, CHANNELS, TAPS>(
                    simd, window, across, channel, lowering,
                );
                *sum = multiply_add::<S, BYTES>(weight, row_sum, *sum);
            }
        }
        let mut pixels = S::i32s::splat(simd, 0);
        for (channel, sum) in sums.into_iter().enumerate() {
            pixels |= match (BYTES, TAPS) {
                (1, 2) => (sum >> 22) << (8 * channel as u32),
                (1, _) => (sum >> 22).max(0).min(0xff) << (8 * channel as u32),
                (2, _) => (sum >> 15).max(-0x8000).min(0x7fff) ^ lowering,
                _ => sum,
            };
        }
        let pixels = if pixel_bytes == 4 {
            pixels.to_bytes()
        } else {
            pixels.to_bytes().swizzle_dyn(squeeze)
        };
        let bytes = (lanes * pixel_bytes).next_power_of_two();
        out[start * pixel_bytes..][..bytes].copy_from_slice(&pixels.as_slice()[..bytes]);
    }
}

/// One channel of one row of taps.
#[inline(always)]
fn blend_window<S: Simd, const BYTES: usize, const CHANNELS: usize, const TAPS: usize>(
    simd: S,
    window: [S::i32s; 4],
    weights: [S::i32s; TAPS],
    channel: usize,
    lowering: i32,
) -> S::i32s {
    let mut sum = S::i32s::splat(simd, if BYTES == 2 { 1 << 14 } else { 0 });
    for tap in (0..TAPS).step_by(if BYTES == 1 { 2 } else { 1 }) {
        if BYTES == 1 {
            let (first, second) = (tap * CHANNELS + channel, (tap + 1) * CHANNELS + channel);
            let low = (window[first / 4] >> (first % 4 * 8) as u32) & 0xff;
            let high = (window[second / 4] >> (second % 4 * 8) as u32) & 0xff;
            let pair: S::i16s = (weights[tap] & 0xffff | weights[tap + 1] << 16).bitcast();
            sum += pair.pairwise_dot_product((low | high << 16).bitcast::<S::i16s>());
        } else if BYTES == 2 {
            let both = window[tap / 2] ^ (lowering << 16 | lowering);
            sum += weights[tap] * ((both << (16 - tap as u32 % 2 * 16)) >> 16);
        } else {
            sum = multiply_add::<S, BYTES>(weights[tap], window[tap], sum);
        }
    }
    if BYTES == 2 { sum >> 15 } else { sum }
}

/// Of integers, or of the bits of f32 for 4 bytes.
#[inline(always)]
fn multiply_add<S: Simd, const BYTES: usize>(
    weight: S::i32s,
    value: S::i32s,
    sum: S::i32s,
) -> S::i32s {
    if BYTES != 4 {
        return weight * value + sum;
    }
    (weighed::<S, S::f32s>(weight.bitcast(), value.bitcast()) + sum.bitcast::<S::f32s>()).bitcast()
}

#[inline(always)]
fn across_channels<S: Simd, const BYTES: usize, const TAPS: usize>(
    simd: S,
    spots: &Spots<'_>,
    pixel_type: PixelType,
    Scratch(planes): &mut Scratch,
    out: &mut [u8],
) {
    let cubic: &CubicTable = cubic_weights_for(pixel_type.depth());
    for (axis, planes) in planes[..2].iter_mut().enumerate() {
        for start in (0..spots.count()).step_by(S::i32s::LEN) {
            let weights = weights::<S, BYTES, TAPS>(simd, &spots.fractions[axis][start..], cubic);
            for (plane, weight) in planes.iter_mut().zip(weights) {
                weight.store_slice(&mut plane[start..][..S::i32s::LEN]);
            }
        }
    }
    let ([across, down, ..], pixel_bytes) = (planes, pixel_type.bytes());
    if BYTES == 4 {
        let taps = spots.reader::<[f32; 4], TAPS, TAPS>();
        for point in 0..spots.count() {
            let weight = |plane: &Plane| f32::from_bits(plane[point] as u32);
            let mut sum = f32x4::splat(simd, 0.0);
            for (row, down) in down[..TAPS].iter().enumerate() {
                let mut row_sum = f32x4::splat(simd, -0.0);
                for (tap, across) in across[..TAPS].iter().enumerate() {
                    let values = f32x4::simd_from(simd, taps(point, row, tap));
                    row_sum += weighed(f32x4::splat(simd, weight(across)), values);
                }
                sum += weighed(f32x4::splat(simd, weight(down)), row_sum);
            }
            out[point * pixel_bytes..][..16].copy_from_slice(sum.to_bytes().as_slice());
        }
    } else {
        let (taps, lowering) =
            (spots.reader::<[i16; 4], TAPS, TAPS>(), lowering_bit(pixel_type.depth()) as i16);
        // Two taps are weighed at once. Only negated does a whole weight fit an i16.
        for pair in 0..TAPS / 2 {
            let (first, second) = (across[2 * pair], across[2 * pair + 1]);
            across[pair] = std::array::from_fn(|point| {
                first[point].wrapping_neg() & 0xffff | second[point].wrapping_neg() << 16
            });
        }
        for point in 0..spots.count() {
            let mut sums = i32x8::splat(simd, 0);
            for row in (0..TAPS).step_by(2) {
                let mut row_sums = i32x8::splat(simd, 1 << 14);
                for (pair, across) in across[..TAPS / 2].iter().enumerate() {
                    let [upper, lower] = [
                        zip_taps(simd, taps(point, row, 2 * pair), taps(point, row, 2 * pair + 1)),
                        zip_taps(
                            simd,
                            taps(point, row + 1, 2 * pair),
                            taps(point, row + 1, 2 * pair + 1),
                        ),
                    ];
                    let weights: i16x16<S> = i32x8::splat(simd, across[point]).bitcast();
                    row_sums -= (upper.combine(lower) ^ lowering).pairwise_dot_product(weights);
                }
                let weights = i32x4::splat(simd, down[row][point])
                    .combine(i32x4::splat(simd, down[row + 1][point]));
                sums += (row_sums >> 15) * weights;
            }
            let (even, odd) = sums.split();
            let levels = (even + odd + (1 << 14)) >> 15;
            let pixel = levels.saturating_narrow(levels) ^ lowering;
            out[point * pixel_bytes..][..8].copy_from_slice(&pixel.to_bytes().as_slice()[..8]);
        }
    }
}

/// Each channel of the first beside that of the second.
#[inline(always)]
fn zip_taps<S: Simd>(simd: S, first: [i16; 4], second: [i16; 4]) -> i16x8<S> {
    let [first, second]: [[i16; 8]; 2] = bytemuck::cast([first, [0; 4], second, [0; 4]]);
    i16x8::simd_from(simd, first).zip_low(i16x8::simd_from(simd, second))
}
