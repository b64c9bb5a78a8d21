//! Stereo matchers, disparity maps, point clouds, and the pipeline that joins them.

mod belief;
mod bilateral;
mod bits;
mod bm;
mod dense;
mod export;
mod matcher;
mod measured;
mod refine;
mod reproject;
mod score;
mod sgm;
mod survey;

pub use belief::{Bp, Csbp};
pub use bits::significant_bits;
pub use bm::Bm;
pub use dense::{DenseDisparity, DenseParams};
pub use gpumat_core::cloud::Point;
pub use gpumat_core::stereo::belief::{BpParams, CsbpParams, MessageType};
pub use gpumat_core::stereo::{
    BilateralParams, BmParams, BmPrefilter, ColorMap, Disparity, DisparityScale, INVALID_DISPARITY,
    MedianParams, PairFault, Palette, SgmParams, SgmPaths, SpeckleParams,
};
use gpumat_core::{AsMat, Check, Layout, MatRef, Pixel, Result, Size};
pub use matcher::StereoMatcher;
pub use score::Score;
pub use sgm::Sgm;
pub use survey::Survey;

use crate::Stream;
pub use crate::cloud::PointCloud;
pub use crate::pipeline::{MatcherNeeds, PipelineParams, Rectifier, StereoFrame, StereoPipeline};

impl Stream {
    /// A new map, all of whose pixels `write` sets.
    fn produce_disparity(
        &self,
        size: Size,
        scale: DisparityScale,
        write: impl FnOnce(&mut Disparity) -> Result<()>,
    ) -> Result<Disparity> {
        let mut map = Disparity::new(self.unwritten(Layout::aligned(size, i16::TYPE)?)?, scale)?;
        write(&mut map)?;
        Ok(map)
    }
}

/// An output must be an i16 map of this size whose values mean what the new ones will.
fn check_output(
    check: Check<'_>,
    dst: &Disparity<impl AsMat>,
    size: Size,
    scale: DisparityScale,
) -> Result<()> {
    check.exactly("dst", dst.steps().raw(), size, i16::TYPE)?;
    check_output_scale(check, dst.scale(), scale)
}

fn check_output_scale(
    check: Check<'_>,
    found: DisparityScale,
    scale: DisparityScale,
) -> Result<()> {
    if found == scale { Ok(()) } else { Err(check.invalid("dst", found, scale)) }
}

/// Gives `work` a checked pair as it is if it is grey, and else made grey.
fn in_grey(
    stream: &Stream,
    left: &MatRef,
    right: &MatRef,
    work: impl FnOnce(&MatRef, &MatRef) -> Result<()>,
) -> Result<()> {
    if left.channels() == 1 {
        return work(left, right);
    }
    let (left, right) = (stream.to_gray(left)?, stream.to_gray(right)?);
    work(&left, &right)
}
