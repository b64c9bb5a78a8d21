//! How a pixel's labels, which are its disparities counted from 0, are spread over vector lanes.

use bytemuck::Pod;
use fearless_simd::{SimdIntElement, prelude::*};
use gpumat_core::stereo::SgmParams;

pub const MAX_LABELS: usize = SgmParams::MAX_DISPARITIES;
/// The columns of a row that are worked on together.
pub const TILE: usize = 64;

/// One value per label, on the stack.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct PerLabel<T>(pub [T; MAX_LABELS]);

impl<T: Copy + Default> Default for PerLabel<T> {
    #[inline(always)]
    fn default() -> Self {
        Self([T::default(); MAX_LABELS])
    }
}

/// The number of labels, rounded up to whole *blocks*. A block is the lanes of one byte vector.
pub trait Blocks: Copy + Sync {
    fn count(self) -> usize;

    #[inline(always)]
    fn lanes<S: Simd>(self) -> usize {
        self.count() * S::u8s::LEN
    }

    /// Visits each block's number and whether it is the last, which is then known when compiling.
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut((usize, bool))) {
        for block in 0..self.count() - 1 {
            visit((block, false));
        }
        visit((self.count() - 1, true));
    }
}

/// A count known when compiling, which keeps a pixel's labels in registers.
#[derive(Clone, Copy)]
pub struct Fixed<const COUNT: usize>;

impl<const COUNT: usize> Blocks for Fixed<COUNT> {
    #[inline(always)]
    fn count(self) -> usize {
        COUNT
    }
}

impl Blocks for usize {
    #[inline(always)]
    fn count(self) -> usize {
        self
    }
}

/// The path costs of a block, in its first [`PathCost::PARTS`] vectors.
pub type Block<S, T> = [<T as SimdIntElement>::Native<S>; 2];

/// The integer that holds path costs: bytes while the penalties are small enough.
pub trait PathCost: SimdIntElement + Pod + Send + Sync {
    const MAX: Self;
    const PARTS: usize = size_of::<Self>();

    fn from_penalty(penalty: u32) -> Self;
    fn from_bytes<S: Simd>(bytes: S::u8s) -> Block<S, Self>;
    fn widen<S: Simd>(block: Block<S, Self>) -> [S::u16s; 2];

    #[inline(always)]
    fn load<S: Simd>(simd: S, values: &[Self], block: usize) -> Block<S, Self> {
        [load(simd, values, block * Self::PARTS), load(simd, values, (block + 1) * Self::PARTS - 1)]
    }

    #[inline(always)]
    fn store<S: Simd>(vectors: Block<S, Self>, values: &mut [Self], block: usize) {
        for (part, &vector) in vectors[..Self::PARTS].iter().enumerate() {
            store(vector, values, block * Self::PARTS + part);
        }
    }
}

impl PathCost for u8 {
    const MAX: Self = Self::MAX;

    fn from_penalty(penalty: u32) -> Self {
        penalty as Self
    }

    #[inline(always)]
    fn from_bytes<S: Simd>(bytes: S::u8s) -> Block<S, Self> {
        [bytes; 2]
    }

    #[inline(always)]
    fn widen<S: Simd>([bytes, _]: Block<S, Self>) -> [S::u16s; 2] {
        u16::from_bytes::<S>(bytes)
    }
}

impl PathCost for u16 {
    const MAX: Self = Self::MAX;

    fn from_penalty(penalty: u32) -> Self {
        penalty as Self
    }

    #[inline(always)]
    fn from_bytes<S: Simd>(bytes: S::u8s) -> Block<S, Self> {
        let (low, high) = bytes.widen();
        [low, high]
    }

    #[inline(always)]
    fn widen<S: Simd>(block: Block<S, Self>) -> [S::u16s; 2] {
        block
    }
}

/// The `index`th vector of a slice.
#[inline(always)]
pub fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], index: usize) -> V {
    V::from_slice(simd, &values[index * V::LEN..][..V::LEN])
}

#[inline(always)]
pub fn store<S: Simd, V: SimdBase<S>>(vector: V, values: &mut [V::Element], index: usize) {
    vector.store_slice(&mut values[index * V::LEN..][..V::LEN]);
}

/// Finds the least of each pixel's `lanes` values.
///
/// Folding a vector's worth of pixels together takes fewer steps than reducing each by itself, and
/// leaves no long chain of them to wait for.
#[inline(always)]
pub fn minima<S: Simd, V: SimdBase<S>>(
    simd: S,
    values: &[V::Element],
    lanes: usize,
    minima: &mut [V::Element],
) {
    const GROUPS: usize = 8;
    for (values, minima) in values.chunks(V::LEN * lanes).zip(minima.chunks_mut(V::LEN)) {
        // A short last chunk repeats its last pixel.
        let (last, members) = (values.len() - lanes, V::LEN / GROUPS);
        let mut groups = [load::<S, V>(simd, values, 0); GROUPS];
        for (index, group) in groups.iter_mut().enumerate() {
            let mut pixels = [*group; GROUPS];
            for (member, least) in pixels[..members].iter_mut().enumerate() {
                let values = &values[last.min((member * GROUPS + index) * lanes)..][..lanes];
                *least = load(simd, values, 0);
                for vector in 1..lanes / V::LEN {
                    *least = least.min(load::<S, V>(simd, values, vector));
                }
            }
            *group = fold(&mut pixels[..members]);
        }
        let least = fold(&mut groups);
        if minima.len() == V::LEN {
            least.store_slice(minima);
        } else {
            minima.copy_from_slice(&least.as_slice()[..minima.len()]);
        }
    }
}

/// A tile's worth of values. Their owner leaves room for a whole tile after the last column.
#[inline(always)]
pub fn tile_at<T>(values: &[T], start: usize) -> &[T; TILE] {
    &values[start..start + TILE].as_chunks().0[0]
}

/// Interleaves `n` vectors into one, keeping the least of every `n` lanes of each.
#[inline(always)]
pub fn fold<S: Simd, V: SimdBase<S>>(vectors: &mut [V]) -> V {
    for level in (0..vectors.len().ilog2()).rev() {
        for index in 0..1 << level {
            let (low, high) = vectors[index].interleave(vectors[index + (1 << level)]);
            vectors[index] = low.min(high);
        }
    }
    vectors[0]
}
