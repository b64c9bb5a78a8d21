mod remap;
mod resize;
#[cfg(test)]
mod tests;

use fearless_simd::prelude::*;
use gpumat_core::geometry::{Coordinates, GeometryOps, RemapParams, ResizePlan};
use gpumat_core::{Depth, RawMat, Result};

use crate::device::CpuStream;
use crate::simd::vector_bytes;

impl GeometryOps for CpuStream {
    fn resize(&self, src: &RawMat, plan: &ResizePlan, dst: &mut RawMat) -> Result<()> {
        let prepare = || resize::Prepared::new(vector_bytes(self.simd), plan);
        self.tables.get(*plan, prepare).run(self.simd, src, plan, dst)
    }

    fn remap(
        &self,
        src: &RawMat,
        coordinates: Coordinates<'_>,
        params: &RemapParams,
        dst: &mut RawMat,
    ) -> Result<()> {
        remap::remap(self.simd, src, coordinates, params, dst);
        Ok(())
    }

    fn compact_map(&self, coordinates: Coordinates<'_>, dst: &mut RawMat) -> Result<()> {
        remap::compact_map(self.simd, coordinates, dst);
        Ok(())
    }
}

/// The bit whose flip puts 16 bits in the range of i16, where their weighted sums fit an i32.
fn lowering_bit(depth: Depth) -> i32 {
    if depth == Depth::U16 { 0x8000 } else { 0 }
}

/// Vector number `index` of a list of words.
#[inline(always)]
fn load_words<S: Simd>(simd: S, words: &[i32], index: usize) -> S::i32s {
    S::i32s::from_slice(simd, &words[index * S::i32s::LEN..][..S::i32s::LEN])
}

/// `weight · value`, or 0 for a weight of 0, even if the value is not finite.
#[inline(always)]
fn weighed<S: Simd, V: SimdFloat<S, Element = f32>>(weight: V, value: V) -> V {
    weight.simd_eq(0.0).select(weight, weight * value)
}

/// For a number that fits, with halves to even. Unlike a cast, this makes good vector code.
#[inline(always)]
fn nearest_integer(value: f64) -> i32 {
    // Adding this leaves the integer in the low bits.
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    (value + ROUNDER).to_bits() as i32
}
