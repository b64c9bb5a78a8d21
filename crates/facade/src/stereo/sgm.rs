use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{Disparity, DisparityScale, SgmParams};
use gpumat_core::{AsMatMut, Element, Layout, MatRef, Pixel, Result, Size};

use super::check_output;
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

    /// The unit and range of the maps that it gives.
    pub fn scale(&self) -> DisparityScale {
        self.scale
    }

    /// The device memory that it keeps for grey pairs of this size.
    pub fn scratch_bytes(&self, size: impl Into<Size>) -> Result<u64> {
        let size = Layout::packed(size.into(), i16::TYPE)?.size();
        Ok(self.device.stream()?.ops.sgm_scratch_bytes(&self.params, size))
    }

    /// The disparity of each pixel of `left`.
    pub fn compute<P: Element>(
        &mut self,
        stream: &Stream,
        left: &MatRef<P>,
        right: &MatRef<P>,
    ) -> Result<Disparity> {
        stream.produce_disparity(left.size(), self.scale, |dst| {
            self.compute_into(stream, left, right, dst)
        })
    }

    /// [`Self::compute`] into a map of the pair's size and of [`Self::scale`].
    pub fn compute_into<P: Element>(
        &mut self,
        stream: &Stream,
        left: &MatRef<P>,
        right: &MatRef<P>,
        dst: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let check = stream.check("sgm");
        check.owner("the matcher", self.device.backend.info())?;
        SgmParams::check_pair(check, left.raw(), right.raw())?;
        check_output(check, dst, left.size(), self.scale)?;
        let dst = dst.steps_mut().raw_mut();
        if left.channels() == 1 {
            return stream.ops.sgm(&self.params, left.raw(), right.raw(), dst, &mut self.scratch);
        }
        let (left, right) = (stream.to_grey(left)?, stream.to_grey(right)?);
        stream.ops.sgm(&self.params, left.raw(), right.raw(), dst, &mut self.scratch)
    }
}
