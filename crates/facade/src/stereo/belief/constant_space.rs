use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{CsbpParams, Pair};
use gpumat_core::stereo::{Disparity, DisparityScale};
use gpumat_core::{MatRef, MatViewMut, Result, Size};

use super::{COLOR_CHANNELS, check_pair, check_size};
use crate::stereo::check_output;
use crate::stereo::matcher::{StereoMatcher, matcher_methods};
use crate::{Device, Stream};

/// Constant-space belief propagation on rectified pairs, to whole pixels.
///
/// It takes grey, RGB or RGBA images of u8, from 3×3 up, and gives every pixel a disparity. Each
/// pixel keeps only a few candidates, so the scratch memory does not grow with the disparities.
#[derive(Debug)]
pub struct Csbp {
    device: Device,
    params: CsbpParams,
    scale: DisparityScale,
    scratch: Scratch,
}

impl Csbp {
    /// A matcher for any stream of `device`. Costs whose sums overflow the message type are refused.
    pub fn new(device: &Device, params: CsbpParams) -> Result<Self> {
        let check = device.check("csbp");
        let scale = params.check(check)?;
        params.model(check, COLOR_CHANNELS)?;
        Ok(Self { device: device.clone(), params, scale, scratch: Scratch::default() })
    }

    /// Its parameters.
    pub fn params(&self) -> &CsbpParams {
        &self.params
    }
}

matcher_methods!(Csbp);

impl StereoMatcher for Csbp {
    fn scale(&self) -> DisparityScale {
        self.scale
    }

    fn scratch_bytes(&self, size: Size) -> Result<u64> {
        let check = self.device.check("csbp");
        let size = check_size(check, "size", size)?;
        let (model, _) = self.params.model(check, COLOR_CHANNELS)?;
        Ok(self.device.stream()?.ops.csbp_scratch_bytes(&model, self.params.lists(), size))
    }

    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()> {
        let check = stream.check("csbp");
        check.owner("the matcher", self.device.backend.info())?;
        check_pair(check, left, right)?;
        check_output(check, dst, left.size(), self.scale)?;
        let (model, cost) = self.params.model(check, left.channels())?;
        let pair = Pair { left: left.raw(), right: right.raw(), cost, first_column: 0 };
        let dst = dst.steps_mut().raw_mut();
        stream.ops.csbp(&model, self.params.lists(), pair, dst, &mut self.scratch)
    }
}
