//! Runs of joined pixels along the rows, as words of flags.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Rule;
use super::regions::Regions;
use crate::rows::Rows;
use crate::simd::set_bits;

/// The pixels in a word of flags.
pub const WORD: usize = 64;

/// Flags the first pixel of each run and counts them. A stretch of invalid pixels is a run too.
#[inline(always)]
pub fn mark_runs<S: Simd>(simd: S, rule: Rule, row: &[i16], starts: &mut [u64]) -> usize {
    let (mut count, mut carry) = (0, 1);
    for (word, starts) in starts.iter_mut().enumerate() {
        let here = &row[word * WORD..];
        let (joined, both_invalid) = compare(simd, rule, here, &here[1..]);
        let ends = !(joined | both_invalid);
        *starts = (ends << 1 | carry) & (u64::MAX >> WORD.saturating_sub(here.len()));
        carry = ends >> (WORD - 1);
        count += starts.count_ones() as usize;
    }
    count
}

/// Flags which of the first 64 pairs are joined, and which are both invalid.
#[inline(always)]
fn compare<S: Simd>(simd: S, rule: Rule, first: &[i16], second: &[i16]) -> (u64, u64) {
    let padded;
    let (first, second) = match (first.first_chunk::<WORD>(), second.first_chunk::<WORD>()) {
        (Some(first), Some(second)) => (first, second),
        _ => {
            padded = [first, second]
                .map(|row| std::array::from_fn(|x| row.get(x).copied().unwrap_or(rule.invalid)));
            (&padded[0], &padded[1])
        }
    };
    let (mut joined, mut both_invalid) = (0, 0);
    for x in (0..WORD).step_by(S::i16s::LEN) {
        let a = S::i16s::from_slice(simd, &first[x..][..S::i16s::LEN]);
        let b = S::i16s::from_slice(simd, &second[x..][..S::i16s::LEN]);
        let (a_invalid, b_invalid) = (a.simd_eq(rule.invalid), b.simd_eq(rule.invalid));
        let close = (a.max(b) - a.min(b)).cast_unsigned().simd_le(rule.max_step);
        joined |= (close & !(a_invalid | b_invalid)).to_bitmask() << x;
        both_invalid |= (a_invalid & b_invalid).to_bitmask() << x;
    }
    (joined, both_invalid)
}

/// The runs of a map, numbered in reading order.
pub struct Runs<'a> {
    pub width: usize,
    pub starts: &'a [u64],
    /// The number of each row's first run.
    pub first_runs: &'a [usize],
}

impl Runs<'_> {
    fn starts(&self, y: usize) -> &[u64] {
        let words = self.width.div_ceil(WORD);
        &self.starts[y * words..][..words]
    }

    /// Bands of rows, each with its part of `nodes`, which has one for each run.
    pub fn bands<'n>(
        &self,
        mut nodes: &'n mut [isize],
        band_rows: usize,
    ) -> Vec<(Range<usize>, Regions<'n>)> {
        let height = self.first_runs.len() - 1;
        let band = |top: usize| {
            let (rows, first) = (top..height.min(top + band_rows), self.first_runs[top]);
            let nodes =
                nodes.split_off_mut(..self.first_runs[rows.end] - first).unwrap_or_default();
            (rows, Regions { nodes, first })
        };
        (0..height).step_by(band_rows).map(band).collect()
    }

    pub fn for_each(&self, y: usize, mut visit: impl FnMut(usize, Range<usize>)) {
        let (mut run, mut start) = (self.first_runs[y], 0);
        for (word, &starts) in self.starts(y).iter().enumerate() {
            for bit in set_bits(starts & !u64::from(word == 0)) {
                let end = word * WORD + bit;
                visit(run, start..end);
                (run, start) = (run + 1, end);
            }
        }
        visit(run, start..self.width);
    }

    /// Invalidates the runs of row `y` whose regions are small.
    #[inline(always)]
    pub fn erase_small<S: Simd>(
        &self,
        simd: S,
        rule: Rule,
        regions: &Regions<'_>,
        y: usize,
        row: &mut [i16],
    ) {
        let (mut run, mut is_small) = (self.first_runs[y], false);
        for (pixels, &starts) in row.chunks_mut(WORD).zip(self.starts(y)) {
            let mut erased = u64::from(is_small).wrapping_neg();
            for bit in set_bits(starts) {
                (is_small, run) = (regions.size(run) <= rule.max_size, run + 1);
                erased = erased & !(u64::MAX << bit) | u64::from(is_small).wrapping_neg() << bit;
            }
            if pixels.len() < WORD {
                set_bits(erased & !(u64::MAX << pixels.len()))
                    .for_each(|x| pixels[x] = rule.invalid);
            } else if erased != 0 {
                for (index, part) in pixels.chunks_exact_mut(S::i16s::LEN).enumerate() {
                    let mask = S::mask16s::from_bitmask(simd, erased >> (index * S::i16s::LEN));
                    mask.select(
                        S::i16s::splat(simd, rule.invalid),
                        S::i16s::from_slice(simd, part),
                    )
                    .store_slice(part);
                }
            }
        }
    }

    #[inline(always)]
    pub fn join_to_row_above<S: Simd>(
        &self,
        simd: S,
        rule: Rule,
        pixels: Rows<'_, i16>,
        y: usize,
        regions: &mut Regions<'_>,
    ) {
        let (mut runs_above, mut runs_here) = (self.first_runs[y - 1], self.first_runs[y]);
        for (word, (&above, &here)) in self.starts(y - 1).iter().zip(self.starts(y)).enumerate() {
            let x = word * WORD;
            let (joined, _) = compare(simd, rule, &pixels.row(y - 1)[x..], &pixels.row(y)[x..]);
            // A link beside another, with no new run in either row, joins nothing new.
            for bit in set_bits(joined & (above | here | !(joined << 1))) {
                let started = |starts: u64| (starts << (WORD - 1 - bit)).count_ones() as usize;
                regions.join(runs_above + started(above) - 1, runs_here + started(here) - 1);
            }
            runs_above += above.count_ones() as usize;
            runs_here += here.count_ones() as usize;
        }
    }
}
