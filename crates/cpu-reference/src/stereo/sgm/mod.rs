//! Semi-global matching without a cost volume.
//!
//! A first pass follows the paths that cross rows, and keeps only what they hold at the edges of
//! bands of rows. From those checkpoints each band is then matched by itself. That walks those paths
//! twice, but both passes split into many independent tasks, and memory stays near the caches.

mod band;
mod candidates;
mod checkpoints;
mod codes;
mod cost;
mod edges;
pub(super) mod lanes;
mod path;
mod sweep;
mod winner;

use bytemuck::cast_slice_mut;
use fearless_simd::{Level, prelude::*};
use gpumat_core::Size;
use gpumat_core::stereo::SgmParams;

use super::workspace::{bytes_of, split, total};
use crate::rows::{Rows, RowsMut};
use crate::simd::{MAX_LANES, dispatch, vector_bytes};
use crate::threads::{share_out_with, threads_for};
use codes::{Codes, Grey};
use edges::Edges;
use lanes::{Blocks, Fixed, PathCost};

/// How one size of pair is split up, and the memory that takes.
pub struct Plan {
    simd: Level,
    params: SgmParams,
    size: Size,
    /// The disparities, rounded up to whole vectors of bytes.
    lanes: usize,
    /// How many directions cross the rows each way.
    slants: usize,
    /// The bytes of a path cost.
    cost_bytes: usize,
    band_rows: usize,
    bands: usize,
    threads: usize,
}

impl Plan {
    pub fn new(simd: Level, params: &SgmParams, size: Size) -> Self {
        let slants = params.paths.count() / 2 - 1;
        // Half of the paths sum what they add, at most P2 each, in one lane.
        let fits_bytes = (slants + 1) * params.p2 as usize <= usize::from(u8::MAX);
        let lanes = params.disparities.next_multiple_of(vector_bytes(simd));
        let threads = threads_for(&[size.area(), lanes, 2 * params.paths.count()]);
        let threads = threads.min(size.height).max(1);
        let band_rows = band_rows(size.height.max(1), 2 * slants, threads);
        let bands = size.height.div_ceil(band_rows);
        Self {
            simd,
            params: *params,
            size,
            lanes,
            slants,
            cost_bytes: if fits_bytes { 1 } else { 2 },
            band_rows,
            bands,
            threads: threads.min(bands).max(1),
        }
    }

    pub fn bytes(&self) -> usize {
        total(self.parts())
    }

    /// Matches a pair that is not empty, in at least [`Self::bytes`] of memory.
    pub fn compute<G: Grey>(
        &self,
        pair: [Rows<'_, G>; 2],
        level_shift: u32,
        dst: RowsMut<'_, i16>,
        memory: &mut [u8],
    ) {
        let [codes, edges, checkpoints, workers] = split(memory, self.parts());
        let codes = Codes::new(self, pair, level_shift, codes);
        if self.cost_bytes == 1 {
            let edges = Edges::<u8>::new(self, pair[0], level_shift, edges);
            Frame { plan: self, codes, edges }.run(dst, [checkpoints, workers]);
        } else {
            let edges = Edges::<u16>::new(self, pair[0], level_shift, edges);
            Frame { plan: self, codes, edges }.run(dst, [checkpoints, workers]);
        }
    }

    fn parts(&self) -> [usize; 4] {
        [
            total(Codes::parts(self)),
            edges::bytes(self),
            self.bytes_of_rows(self.bands.saturating_mul(2 * self.slants)),
            bytes_of::<u8>(&[self.threads, total(band::parts(self))]),
        ]
    }

    /// The bytes of a path cost for each lane of each pixel of this many rows.
    fn bytes_of_rows(&self, rows: usize) -> usize {
        bytes_of::<u8>(&[rows, self.size.width, self.lanes, self.cost_bytes])
    }
}

/// The band height that needs the least memory, lowered until the threads get equal shares.
///
/// The checkpoints take `directions * height / rows` rows of costs, and the workers `threads * rows`.
fn band_rows(height: usize, directions: usize, threads: usize) -> usize {
    let rows = (directions.saturating_mul(height) / threads).isqrt().max(1);
    height.div_ceil(height.div_ceil(rows).next_multiple_of(threads))
}

/// Whether this many blocks are worth their own code. x86 before AVX2 never is.
const fn is_usual<S: Simd, T: PathCost>(blocks: usize) -> bool {
    match S::u8s::LEN {
        MAX_LANES => blocks * T::PARTS <= 4,
        16 if cfg!(target_arch = "x86_64") => false,
        _ => T::PARTS == 1 && blocks > 1,
    }
}

/// What every task reads.
struct Frame<'a, T> {
    plan: &'a Plan,
    codes: Codes<'a>,
    edges: Edges<'a, T>,
}

impl<T: PathCost> Frame<'_, T> {
    fn run(&self, dst: RowsMut<'_, i16>, memory: [&mut [u8]; 2]) {
        dispatch!(self.plan.simd, simd => self.specialise(simd, dst, memory));
    }

    fn specialise<S: Simd>(&self, simd: S, dst: RowsMut<'_, i16>, memory: [&mut [u8]; 2]) {
        let blocks = self.plan.lanes / S::u8s::LEN;
        macro_rules! fixed {
            ($($count:literal)*) => {$(
                if const { is_usual::<S, T>($count) } {
                    if blocks == $count {
                        return self.run_passes(simd, Fixed::<$count>, dst, memory);
                    }
                }
            )*};
        }
        fixed!(1 2 3 4);
        self.run_passes(simd, blocks, dst, memory);
    }

    fn run_passes<S: Simd>(
        &self,
        simd: S,
        blocks: impl Blocks,
        dst: RowsMut<'_, i16>,
        [checkpoints, workers]: [&mut [u8]; 2],
    ) {
        let checkpoints = cast_slice_mut(checkpoints);
        checkpoints::record(self, checkpoints, &|bundle| {
            simd.vectorize(
                #[inline(always)]
                || bundle.follow(simd, blocks, self),
            );
        });
        let checkpoints = checkpoints.chunks_exact_mut(checkpoints.len() / self.plan.bands);
        let bands = dst.bands(self.plan.band_rows).into_iter().zip(checkpoints);
        share_out_with(
            bands,
            workers,
            self.plan.threads,
            &|_, ((top, dst), checkpoint), memory| {
                simd.vectorize(
                    #[inline(always)]
                    || band::match_rows(simd, blocks, self, top, checkpoint, dst, memory),
                );
            },
        );
    }
}
