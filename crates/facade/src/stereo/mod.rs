mod belief;
mod bits;
mod dense;
mod export;
mod matcher;
mod measured;
mod refine;
mod reproject;
mod score;
mod sgm;

pub use belief::{Bp, Csbp};
pub use bits::significant_bits;
pub use dense::{DenseDisparity, DenseParams};
use gpumat_core::stereo::{Disparity, DisparityScale};
use gpumat_core::{AsMat, Check, Layout, Pixel, Result, Size};
pub use matcher::StereoMatcher;
pub use score::Score;
pub use sgm::Sgm;

use crate::Stream;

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
    if dst.scale() == scale { Ok(()) } else { Err(check.invalid("dst", dst.scale(), scale)) }
}
