mod constant_space;
mod hierarchical;
mod refusals;
mod reuse;
mod scenes;

use std::fmt::Debug;

use gpumat::stereo::{Bp, BpParams, Csbp, CsbpParams, MessageType, SgmParams, StereoMatcher};
use gpumat::{HostMat, Result, Size};
use gpumat_tests::{assert_same, device, oracle, stream};
use proptest::prelude::*;
use proptest::sample::select;

use super::inputs::{Pair, match_views, patches};

const MESSAGE_TYPES: [MessageType; 2] = [MessageType::F32, MessageType::I16];

/// The parameters of either matcher.
trait Params: Copy + Debug {
    fn matcher(self) -> Result<Box<dyn StereoMatcher>>;
    fn oracle<const N: usize>(self, pair: &Pair<[u8; N]>) -> Option<HostMat<i16>>;
    /// The least disparity and their count.
    fn range(self) -> (i32, usize);

    fn pair<const N: usize>(self, size: impl Into<Size>, seed: u64) -> Pair<[u8; N]> {
        let (min_disparity, disparities) = self.range();
        patches(size, &SgmParams { min_disparity, disparities, ..Default::default() }, seed)
    }

    /// The matcher must equal the oracle, or be refused where that is.
    #[track_caller]
    fn check<const N: usize>(self, size: impl Into<Size>, seed: u64) {
        let pair = self.pair::<N>(size, seed);
        let case = format!("{:?} {self:?}", pair[0]);
        match (self.matcher(), self.oracle(&pair)) {
            (Ok(mut matcher), Some(expected)) => {
                let found = match_views(&stream(), &mut *matcher, &pair, seed as usize % 5);
                assert_same(&found, &expected, case);
            }
            (matcher, expected) => assert_eq!(matcher.is_ok(), expected.is_some(), "{case}"),
        }
    }

    #[track_caller]
    fn check_channels(self, channels: usize, size: impl Into<Size>, seed: u64) {
        match channels {
            1 => self.check::<1>(size, seed),
            3 => self.check::<3>(size, seed),
            _ => self.check::<4>(size, seed),
        }
    }
}

impl Params for BpParams {
    fn matcher(self) -> Result<Box<dyn StereoMatcher>> {
        Ok(Box::new(Bp::new(device(), self)?))
    }

    fn oracle<const N: usize>(self, pair: &Pair<[u8; N]>) -> Option<HostMat<i16>> {
        oracle::belief::bp(pair, &self)
    }

    fn range(self) -> (i32, usize) {
        (self.min_disparity, self.disparities)
    }
}

impl Params for CsbpParams {
    fn matcher(self) -> Result<Box<dyn StereoMatcher>> {
        Ok(Box::new(Csbp::new(device(), self)?))
    }

    fn oracle<const N: usize>(self, pair: &Pair<[u8; N]>) -> Option<HostMat<i16>> {
        oracle::belief::csbp(pair, &self)
    }

    fn range(self) -> (i32, usize) {
        (self.min_disparity, self.disparities)
    }
}

/// The channels, size and seed of a small pair.
fn small_pairs() -> impl Strategy<Value = (usize, (usize, usize), u64)> {
    (select(vec![1, 1, 3, 4]), (3_usize..48, 3_usize..24), any::<u64>())
}

/// The four cost parameters. They reach each width of integer, each scale, and rounding of halves.
fn costs() -> impl Strategy<Value = [f64; 4]> {
    [
        select(vec![0.0, 4.5, 10.0, 10.0, 30.0, 30.0, 300.0]),
        select(vec![0.0137, 0.05, 0.07, 0.1, 1.0, 1.0, 13.0]),
        select(vec![0.0, 0.25, 1.7, 3.1, 12.7, 15.0, 25.5, 160.0, 900.0]),
        select(vec![0.0, 0.013, 0.1, 0.4, 1.0, 1.0, 10.0, 1e6]),
    ]
}

/// The smallest images, images smaller than the pyramid, and sizes that are a multiple of no tile.
const SIZES: [(usize, usize); 7] = [(3, 3), (4, 4), (3, 37), (131, 3), (5, 6), (67, 33), (1031, 5)];

/// Costs at and beyond what the message types hold.
const EXTREME_COSTS: [[f64; 4]; 8] = [
    [65.535, 0.65537, 9.0, 2.0],
    [10.0, 1000.0, 1.7, 1.0],
    [255.0, 100.0, 2e6, 3e5],
    [255.0, 16.0, 4000.0, 4000.0],
    [1.0, 3.0, 8177.0, 500.0],
    [1.0, 1.0, 4e6, 4e6],
    [1e6, 0.0, 5.0, 1.0],
    [30.0, 1.0, 1e7, 1.0],
];
