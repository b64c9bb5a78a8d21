//! One step along a path.

use fearless_simd::prelude::*;
use gpumat_core::stereo::SgmParams;

use super::lanes::{PathCost, PerLabel, load, store};

/// The sideways step of each downward path. Four paths use only the first.
pub const SLANTS: [isize; 3] = [0, 1, -1];

/// Which of a row's `width` path states serves column 0 of row `y`.
///
/// A slanted path that leaves one side hands its state to the path that enters at the other, so
/// every state is updated in place and depends on no other.
pub fn first_slot(slant: usize, y: usize, width: usize) -> usize {
    (-SLANTS[slant] * y as isize).rem_euclid(width as isize) as usize
}

#[derive(Clone, Copy)]
pub struct Stepper<T> {
    small_penalty: T,
    /// All ones in the lanes past the last label, which keeps them from ever being cheapest.
    unused: PerLabel<T>,
}

impl<T: PathCost> Stepper<T> {
    pub fn new(params: &SgmParams) -> Self {
        let unused = |label| if label < params.disparities { T::default() } else { T::MAX };
        Self {
            small_penalty: T::from_penalty(params.p1),
            unused: PerLabel(std::array::from_fn(unused)),
        }
    }

    /// Advances the path costs in `state`, whose minimum is `floor`. What the path adds to each
    /// matching cost, at most `large`, is added to `extras`. Returns each lane's least cost without
    /// a jump, which is a step of more than one label, and before `floor` is taken off.
    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        costs: &[T],
        large: T,
        state: &mut [T],
        floor: T,
        mut extras: Option<&mut [T]>,
    ) -> T::Native<S> {
        let vectors = costs.len() / T::Native::<S>::LEN;
        let beyond = T::Native::<S>::splat(simd, T::MAX);
        let (mut below, mut here, mut least) = (beyond, load(simd, state, 0), beyond);
        for index in 0..vectors {
            let above = if index + 1 < vectors { load(simd, state, index + 1) } else { beyond };
            let neighbours = previous_lanes(below, here).min(here.slide::<1>(above));
            let cost: T::Native<S> = load(simd, costs, index);
            let reached = here.min(neighbours.saturating_add(self.small_penalty));
            let extra = (reached - floor).min(large);
            let (mut total, mut smooth) = (cost + extra, cost.saturating_add(reached));
            if index + size_of::<T>() >= vectors {
                let unused: T::Native<S> = load(simd, &self.unused.0, index);
                (total, smooth) = (total | unused, smooth | unused);
            }
            store(total, state, index);
            if let Some(extras) = &mut extras {
                store(extra + load::<S, T::Native<S>>(simd, extras, index), extras, index);
            }
            least = least.min(smooth);
            (below, here) = (here, above);
        }
        least
    }

    /// A step that returns the new floor, for a path whose next step follows at once.
    #[inline(always)]
    pub fn step_along<S: Simd>(
        &self,
        simd: S,
        costs: &[T],
        large: T,
        state: &mut [T],
        floor: T,
        extras: &mut [T],
    ) -> T {
        // Nearly always no jump can be cheaper. The slow search across lanes then need not wait
        // for the search before it, and the two overlap.
        let smooth = self.step(simd, costs, large, state, floor, Some(extras)).reduce_min() - floor;
        if smooth <= large {
            return smooth;
        }
        std::hint::cold_path();
        let mut least: T::Native<S> = load(simd, state, 0);
        for index in 1..costs.len() / T::Native::<S>::LEN {
            least = least.min(load::<S, T::Native<S>>(simd, state, index));
        }
        least.reduce_min()
    }
}

/// `here` moved up a lane, with the last lane of `below` in front.
#[inline(always)]
fn previous_lanes<S: Simd, V: SimdBase<S>>(below: V, here: V) -> V {
    match V::LEN {
        8 => below.slide::<7>(here),
        16 => below.slide::<15>(here),
        32 => below.slide::<31>(here),
        _ => below.slide::<63>(here),
    }
}
