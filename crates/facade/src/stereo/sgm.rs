use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{Disparity, DisparityScale, SgmParams};
use gpumat_core::{Layout, MatRef, MatViewMut, Pixel, Result, Size};

use super::matcher::{StereoMatcher, matcher_methods};
use super::{check_output, in_grey};
use crate::{Device, Stream};

/// Semi-global matching of rectified pairs, to a sixteenth of a pixel.
///
/// It takes grey, RGB or RGBA images of u8 or u16, and keeps its scratch memory from one pair to the
/// next. Pixels that it cannot match are invalid; [`Stream::make_dense`] fills them in.
#[derive(Debug)]
pub struct Sgm {
    device: Device,
    params: SgmParams,
    scale: DisparityScale,
    scratch: Scratch,
}

impl Sgm {
    /// A matcher for any stream of `device`.
    pub fn new(device: &Device, params: SgmParams) -> Result<Self> {
        let scale = params.check(device.check("sgm"))?;
        Ok(Self { device: device.clone(), params, scale, scratch: Scratch::default() })
    }

    /// Its parameters.
    pub fn params(&self) -> &SgmParams {
        &self.params
    }
}

matcher_methods!(Sgm);

impl StereoMatcher for Sgm {
    fn scale(&self) -> DisparityScale {
        self.scale
    }

    fn scratch_bytes(&self, size: Size) -> Result<u64> {
        let size = Layout::packed(size, i16::TYPE)?.size();
        Ok(self.device.stream()?.ops.sgm_scratch_bytes(&self.params, size))
    }

    fn compute_dyn(
        &mut self,
        stream: &Stream,
        left: &MatRef,
        right: &MatRef,
        dst: &mut Disparity<MatViewMut<'_>>,
    ) -> Result<()> {
        let check = stream.check("sgm");
        check.owner("the matcher", self.device.backend.info())?;
        SgmParams::check_pair(check, left.raw(), right.raw())?;
        check_output(check, dst, left.size(), self.scale)?;
        let dst = dst.steps_mut().raw_mut();
        in_grey(stream, left, right, |left, right| {
            stream.ops.sgm(&self.params, left.raw(), right.raw(), dst, &mut self.scratch)
        })
    }
}
