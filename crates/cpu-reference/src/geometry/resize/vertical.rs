//! Blends rows that were blended horizontally, and rounds the sums to the depth.

use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::Depth;
use gpumat_core::geometry::ResizePlan;

use crate::cache::prefetch_ahead;
use crate::geometry::{load_words, lowering_bit, nearest_integer};
use crate::simd::{MAX_LANES, dispatch, put, runs};

/// The vectors of sums that are made together. For u8 they narrow to one.
const VECTORS: usize = 4;
/// The values in that many of the widest vectors.
const CHUNK: usize = 64;

/// The values between two requests for the memory ahead.
const COARSE_RUN: usize = 512;

/// Where a row starts in the ring, and its weight.
type Tap = (usize, i32);

#[derive(Clone, Copy)]
enum Rule {
    Coarse,
    Shift(u32),
    Divide(i32),
    /// For sums that do not fit an i32.
    DivideWide(f64),
    Float,
}

#[derive(Clone, Copy)]
pub(super) struct Finish {
    rule: Rule,
    depth: Depth,
    /// Of a value.
    bytes: usize,
}

impl Finish {
    pub(super) fn new(plan: &ResizePlan) -> Self {
        let rounding = plan.rounding();
        let rule = match rounding.divisor {
            _ if plan.depth().is_float() => Rule::Float,
            _ if rounding.is_coarse => Rule::Coarse,
            divisor if !plan.has_narrow_sums() => Rule::DivideWide(divisor as f64),
            divisor if divisor.is_power_of_two() => Rule::Shift(divisor.ilog2()),
            divisor => Rule::Divide(divisor as i32),
        };
        Self { rule, depth: plan.depth(), bytes: plan.depth().bytes() }
    }

    /// A row that is shorter than a chunk is made in `spare`.
    pub(super) fn blend(
        self,
        simd: Level,
        ring: &[i32],
        taps: &[Tap],
        spare: &mut [u8; 4 * CHUNK],
        out: &mut [u8],
    ) {
        if let Rule::Coarse = self.rule {
            let rows = [taps[0], taps.get(1).copied().unwrap_or((0, 0))];
            let rows =
                rows.map(|(start, weight)| (bytemuck::cast_slice(&ring[start..]), weight as u16));
            return dispatch!(simd, _simd => for (x, out) in (0..).step_by(COARSE_RUN).zip(out.chunks_mut(COARSE_RUN)) {
            prefetch_ahead(out);
            blend_coarsely(rows.map(|(row, weight): (&[u16], _)| (&row[x..], weight)), out);
            });
        }
        let is_short = out.len() < self.bytes * CHUNK;
        let target = if is_short { &mut spare[..self.bytes * CHUNK] } else { &mut *out };
        dispatch!(simd, simd => match *taps {
            [a, b] => self.blend_chunks(simd, ring, &[a, b], target),
            [a, b, c, d] => self.blend_chunks(simd, ring, &[a, b, c, d], target),
            _ => self.blend_chunks(simd, ring, taps, target),
        });
        if is_short {
            out.copy_from_slice(&spare[..out.len()]);
        }
    }

    #[inline(always)]
    fn blend_chunks<S: Simd>(self, simd: S, ring: &[i32], taps: &[Tap], out: &mut [u8]) {
        let (values, bytes) = (VECTORS * S::i32s::LEN, self.bytes);
        let groups = runs(0..out.len() >> bytes.ilog2(), values);
        match self.rule {
            Rule::Shift(bits) => {
                let shift = S::i32s::splat(simd, bits as i32);
                for x in groups {
                    let out = &mut out[x * bytes..];
                    let mut levels = integer_sums(simd, ring, x, taps, 1 << (bits - 1));
                    for level in &mut levels {
                        *level >>= shift;
                    }
                    self.store::<S>(levels, out);
                }
            }
            Rule::Divide(divisor) => {
                let least = if self.depth == Depth::U8 { 0 } else { -0x8000 };
                // Low enough that each quotient is right or one short.
                let reciprocal = (1.0 - 1.0 / (1 << 21) as f32) / divisor as f32;
                for x in groups {
                    let out = &mut out[x * bytes..];
                    let mut levels =
                        integer_sums(simd, ring, x, taps, divisor / 2 - least * divisor);
                    for sum in &mut levels {
                        let quotient: S::i32s = (sum.to_float::<S::f32s>() * reciprocal).to_int();
                        let is_short = (*sum - quotient * divisor).simd_ge(divisor);
                        *sum = is_short.select(quotient + 1, quotient);
                    }
                    if self.depth == Depth::U8 {
                        put::<S>(low_bytes(simd, levels), out);
                    } else {
                        for level in &mut levels {
                            *level += least;
                        }
                        self.store::<S>(levels, out);
                    }
                }
            }
            Rule::DivideWide(divisor) => {
                for x in groups {
                    let out = &mut out[x * bytes..];
                    let quotients = wide_quotients::<S>(&ring[x..], taps, divisor);
                    self.store::<S>(integer_sums(simd, &quotients, 0, &[(0, 1)], 0), out);
                }
            }
            Rule::Float | Rule::Coarse => {
                for x in groups {
                    let out = &mut out[x * bytes..];
                    let mut sums = [S::f32s::splat(simd, -0.0); VECTORS];
                    for &(start, weight) in taps {
                        let row = &ring[start + x..][..values];
                        for (index, sum) in sums.iter_mut().enumerate() {
                            *sum += load_words(simd, row, index).bitcast::<S::f32s>()
                                * f32::from_bits(weight as u32);
                        }
                    }
                    for (out, sum) in out[..4 * values].chunks_exact_mut(S::u8s::LEN).zip(sums) {
                        put::<S>(sum.to_bytes(), out);
                    }
                }
            }
        }
    }

    /// Clamps levels to the depth.
    #[inline(always)]
    fn store<S: Simd>(self, levels: [S::i32s; VECTORS], out: &mut [u8]) {
        if self.depth == Depth::U8 {
            return put::<S>(narrow_to_bytes::<S>(levels), out);
        }
        for (half, out) in out[..2 * S::u8s::LEN].chunks_exact_mut(S::u8s::LEN).enumerate() {
            let lowered = levels[2 * half].saturating_narrow(levels[2 * half + 1]);
            put::<S>((lowered ^ lowering_bit(self.depth) as i16).to_bytes(), out);
        }
    }
}

#[inline(always)]
fn blend_coarsely([(above, upper), (below, lower)]: [(&[u16], u16); 2], out: &mut [u8]) {
    let part = |value: u16, weight: u16| ((u32::from(value) * u32::from(weight)) >> 16) as u16;
    for (level, (&above, &below)) in out.iter_mut().zip(above.iter().zip(below)) {
        *level = ((part(above, upper) + part(below, lower) + 2) >> 2) as u8;
    }
}

#[inline(always)]
fn narrow_to_bytes<S: Simd>([a, b, c, d]: [S::i32s; VECTORS]) -> S::u8s {
    let low: S::u16s = a.saturating_narrow(b).max(0).bitcast();
    low.saturating_narrow(c.saturating_narrow(d).max(0).bitcast())
}

/// [`narrow_to_bytes`] for levels that need no clamping. The widest vectors shuffle sooner than they pack.
#[inline(always)]
fn low_bytes<S: Simd>(simd: S, levels: [S::i32s; VECTORS]) -> S::u8s {
    if const { S::u8s::LEN != MAX_LANES } {
        return narrow_to_bytes::<S>(levels);
    }
    let [a, b, c, d] = levels;
    let picks = S::u8s::from_fn(simd, |byte| (byte % 32 * 4 + byte / 32) as u8);
    let (low, high): (S::u8s, S::u8s) = ((a | c << 8).bitcast(), (b | d << 8).bitcast());
    low.concat_swizzle_dyn(high, picks)
}

#[inline(always)]
fn integer_sums<S: Simd>(
    simd: S,
    ring: &[i32],
    x: usize,
    taps: &[Tap],
    bias: i32,
) -> [S::i32s; VECTORS] {
    let mut sums = [S::i32s::splat(simd, bias); VECTORS];
    for &(start, weight) in taps {
        let row = &ring[start + x..][..VECTORS * S::i32s::LEN];
        for (index, sum) in sums.iter_mut().enumerate() {
            *sum += load_words(simd, row, index) * weight;
        }
    }
    sums
}

/// The sums are exact in f64. Adding a quarter makes halves round up.
#[inline(always)]
fn wide_quotients<S: Simd>(ring: &[i32], taps: &[Tap], divisor: f64) -> [i32; CHUNK] {
    let (mut sums, mut quotients, values) = ([0.25; CHUNK], [0; CHUNK], VECTORS * S::i32s::LEN);
    for &(start, weight) in taps {
        for (sum, &value) in sums.iter_mut().zip(&ring[start..][..values]) {
            *sum += f64::from(weight) * f64::from(value);
        }
    }
    for (quotient, sum) in quotients.iter_mut().zip(&sums[..values]) {
        *quotient = nearest_integer(sum * (1.0 / divisor));
    }
    quotients
}
