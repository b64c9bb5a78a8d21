//! The radices of a length, and the tables that kernels/dft/dft_lines.c reads for them.

use std::f64::consts::TAU;

use gpumat_core::Complex;
use gpumat_core::dft::next_fast_length;
use gpumat_kernels::dft::{MAX_PRIME, MAX_STAGES, PRIME_PAIRS};

/// exp(−2πi·`turn`/`of`).
pub(super) fn root(turn: usize, of: usize) -> Complex<f32> {
    let (sin, cos) = (-TAU * (turn % of) as f64 / of as f64).sin_cos();
    Complex::new(cos as f32, sin as f32)
}

fn root_bits(turn: usize, of: usize) -> [u32; 2] {
    bytemuck::cast(root(turn, of))
}

/// Whether one thread transforms this radix in registers.
pub(super) fn has_own_butterfly(radix: usize) -> bool {
    matches!(radix, 1..=5 | 7..=9 | 11 | 13 | 15 | 16)
}

pub(super) fn threads_of_butterfly(radix: usize) -> usize {
    if has_own_butterfly(radix) { 1 } else { radix.div_ceil(2 * PRIME_PAIRS) }
}

/// Whether the kernel has radices for all of a length's factors.
pub(super) fn is_smooth(length: usize) -> bool {
    radices(length).iter().product::<usize>() == length
}

/// The radices in the order of their stages. Only those with a butterfly of their own reach device
/// memory, so they come first and last, the largest first.
pub(super) fn radices(length: usize) -> Vec<usize> {
    let twos = length.trailing_zeros() as usize;
    let stages = twos.div_ceil(4);
    let mut radices: Vec<_> = (0..stages).map(|stage| 1 << ((twos + stage) / stages)).collect();
    let mut rest = length >> twos;
    // Only the kernel for other lengths has radix 9.
    let composites = if next_fast_length(length) == length { &[15][..] } else { &[15, 9] };
    for radix in composites.iter().copied().chain((3..=MAX_PRIME).step_by(2)) {
        while rest.is_multiple_of(radix) {
            radices.push(radix);
            rest /= radix;
        }
    }
    radices.sort_unstable_by(|a, b| b.cmp(a));
    let (mut radices, primes): (Vec<_>, Vec<_>) =
        radices.into_iter().partition(|&radix| has_own_butterfly(radix));
    if let ([only], [_, ..]) = (&radices[..], &primes[..]) {
        let second = [4, 3, 2].into_iter().find(|&it| only % it == 0 && it * it <= *only);
        radices = second.map_or(vec![*only], |second| vec![only / second, second]);
    }
    radices.resize(radices.len().max(if primes.is_empty() { 1 } else { 2 }), 1);
    radices.splice(1..1, primes);
    radices
}

/// The tables for one length that fits a tile.
pub(super) struct Stages {
    pub(super) radices: Vec<usize>,
    /// Each stage's radix, the distance between a butterfly's points, and where its tables start.
    pub(super) codes: [u32; MAX_STAGES],
    /// An entry for each butterfly, then for each pair of a real line, then the primes' tables.
    pub(super) turns: Vec<[[u32; 2]; 2]>,
    /// Where each butterfly's first point lies.
    pub(super) places: Vec<u32>,
}

impl Stages {
    pub(super) fn new(length: usize) -> Self {
        let radices = radices(length);
        // The index's first `digits` digits are reversed, and the rest of it follows them.
        let place = |mut index: usize, digits: usize| {
            let leading = if digits == 0 { 0 } else { index % radices[0] };
            let (mut span, mut place) = (length, 0);
            for radix in &radices[..digits] {
                span /= radix;
                place += index % radix * span;
                index /= radix;
            }
            ((place + index) as u32 | (leading as u32) << 16, index)
        };
        let primes_start =
            radices.iter().map(|radix| length / radix).sum::<usize>() + length / 2 + 1;
        let (mut turns, mut places, mut primes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut codes, mut span) = ([0; MAX_STAGES], length);
        for (stage, &radix) in radices.iter().enumerate() {
            codes[stage] = (radix | (span / radix) << 7 | places.len() << 19) as u32;
            let (start, width) =
                (primes_start + primes.len(), PRIME_PAIRS * threads_of_butterfly(radix));
            for (place, turn) in (0..length / radix).map(|index| place(index, stage)) {
                places.push(place);
                turns.push(if has_own_butterfly(radix) {
                    [root_bits(turn, span), root_bits(4 * turn, span)]
                } else {
                    [[turn, span / radix].map(|row| (start + row * width) as u32), [0; 2]]
                });
            }
            if !has_own_butterfly(radix) {
                primes.extend(prime_tables(radix, span, width));
            }
            span /= radix;
        }
        let pair = |k: usize| [k, (length - k) % length].map(|it| place(it, radices.len()).0);
        turns.extend((0..=length / 2).map(|k| [root_bits(k, 2 * length), pair(k)]));
        turns.extend(primes);
        Self { radices, codes, turns, places }
    }
}

/// A row of twiddles for each turn, where entry k is for points k and `radix` − k. Then a row of the
/// transform's matrix for each pair of inputs, two outputs to an entry.
fn prime_tables(radix: usize, span: usize, width: usize) -> impl Iterator<Item = [[u32; 2]; 2]> {
    let twiddles = (0..span / radix).flat_map(move |turn| {
        (0..width).map(move |k| [k, radix - k].map(|point| root_bits(turn * point, span)))
    });
    let matrix = (1..=radix / 2).flat_map(move |input| {
        (0..width).step_by(2).map(move |k| [k, k + 1].map(|it| root_bits(input * it, radix)))
    });
    twiddles.chain(matrix)
}
