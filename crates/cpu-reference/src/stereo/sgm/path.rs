//! One step along a path.

use fearless_simd::prelude::*;
use gpumat_core::stereo::SgmParams;

use super::lanes::{Block, PathCost, load, store};
use crate::simd::MAX_LANES;

/// The sideways step of each downward path. Four paths use only the first.
pub const SLANTS: [isize; 3] = [0, 1, -1];

/// Which of a row's `width` path states serves column 0 of row `y`.
///
/// A slanted path that leaves one side hands its state to the path that enters at the other, so
/// every state is updated in place and depends on no other.
pub fn first_slot(slant: usize, y: usize, width: usize) -> usize {
    (-SLANTS[slant] * y as isize).rem_euclid(width as isize) as usize
}

/// What all steps share.
#[derive(Clone, Copy)]
pub struct Stepper<S: Simd, T: PathCost> {
    simd: S,
    small_penalty: T::Native<S>,
    /// All ones in the last block's lanes past the last label, which keeps them from being cheapest.
    unused: Block<S, T>,
}

impl<S: Simd, T: PathCost> Stepper<S, T> {
    #[inline(always)]
    pub fn new(simd: S, params: &SgmParams) -> Self {
        let mut unused = [T::MAX; 2 * MAX_LANES];
        unused[..=(params.disparities - 1) % S::u8s::LEN].fill(T::default());
        let small_penalty = T::Native::<S>::splat(simd, T::from_penalty(params.p1));
        Self { simd, small_penalty, unused: [load(simd, &unused, 0), load(simd, &unused, 1)] }
    }

    /// Begins to advance the path costs in `state`, whose minimum is `floor`.
    #[inline(always)]
    pub fn begin(&self, state: &[T], floor: T, large_penalty: T) -> Step<S, T> {
        let beyond = T::Native::<S>::splat(self.simd, T::MAX);
        Step {
            floor: T::Native::<S>::splat(self.simd, floor),
            large_penalty: T::Native::<S>::splat(self.simd, large_penalty),
            below: beyond,
            here: load(self.simd, state, 0),
            least_smooth: beyond,
        }
    }

    /// Takes a step through the next block of labels. Adds to `extras` what the path adds to each
    /// matching cost, which is at most the large penalty.
    #[inline(always)]
    pub fn advance(
        &self,
        step: &mut Step<S, T>,
        state: &mut [T],
        (block, is_last): (usize, bool),
        costs: Block<S, T>,
        extras: &mut Block<S, T>,
    ) {
        for part in 0..T::PARTS {
            let (index, here) = (block * T::PARTS + part, step.here);
            let above = if is_last && part + 1 == T::PARTS {
                T::Native::<S>::splat(self.simd, T::MAX)
            } else {
                load(self.simd, state, index + 1)
            };
            let neighbours = previous_lanes(step.below, here).min(here.slide::<1>(above));
            let reached = here.min(neighbours.saturating_add(self.small_penalty));
            let extra = (reached - step.floor).min(step.large_penalty);
            let (mut total, mut smooth) =
                (costs[part] + extra, costs[part].saturating_add(reached));
            if is_last {
                (total, smooth) = (total | self.unused[part], smooth | self.unused[part]);
            }
            store(total, state, index);
            extras[part] += extra;
            (step.below, step.here, step.least_smooth) =
                (here, above, step.least_smooth.min(smooth));
        }
    }

    /// The minimum of `state` after a whole step, for a path whose next step follows at once.
    #[inline(always)]
    pub fn floor_after(&self, step: &Step<S, T>, state: &[T], floor: T, large_penalty: T) -> T {
        // Nearly always no jump can be cheaper. The slow search across lanes then need not wait
        // for the search before it, and the two overlap.
        let smooth = step.least_smooth.reduce_min() - floor;
        if smooth <= large_penalty {
            return smooth;
        }
        std::hint::cold_path();
        let mut least: T::Native<S> = load(self.simd, state, 0);
        for index in 1..state.len() / T::Native::<S>::LEN {
            least = least.min(load::<S, T::Native<S>>(self.simd, state, index));
        }
        least.reduce_min()
    }
}

/// A path's step to one pixel, on its way through the labels.
#[derive(Clone, Copy)]
pub struct Step<S: Simd, T: PathCost> {
    floor: T::Native<S>,
    large_penalty: T::Native<S>,
    /// The vector of path costs that is replaced next, and the one before as it was.
    here: T::Native<S>,
    below: T::Native<S>,
    /// Each lane's least cost without a jump of more than one label, before `floor` is taken off.
    least_smooth: T::Native<S>,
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
