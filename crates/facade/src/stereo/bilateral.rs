use gpumat_core::stereo::{BilateralParams, Disparity};
use gpumat_core::{AsMat, AsMatMut, Depth, Element, Layout, Mat, MatRef, Result};

use super::check_output_scale;
use crate::Stream;

/// The disparity bilateral filter.
impl Stream {
    /// The filter that [`BilateralParams`] describes, guided by a grey, RGB or RGBA image of u8. It
    /// takes a map of i16 or u8, and invalid pixels neither change nor count.
    pub fn disparity_bilateral<M: AsMat>(
        &self,
        disparity: &Disparity<M>,
        guide: &MatRef<impl Element>,
        params: &BilateralParams,
    ) -> Result<Disparity<Mat<M::Element>>> {
        let steps = self.produce(disparity.size(), disparity.steps().pixel_type(), |steps| {
            let mut dst = Disparity::new(steps.as_view_mut(), disparity.scale())?;
            self.disparity_bilateral_into(disparity, guide, params, &mut dst)
        })?;
        Disparity::new(steps, disparity.scale())
    }

    /// [`Self::disparity_bilateral`] into a map of the same size, type and scale.
    pub fn disparity_bilateral_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        guide: &MatRef<impl Element>,
        params: &BilateralParams,
        dst: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let (check, scale) = (self.check("disparity_bilateral"), disparity.scale());
        let (src, guide) = (disparity.steps().raw(), guide.raw());
        let rule = params.check(check, scale)?;
        check.on_device("disparity", src)?;
        check.shaped("guide", guide, src.size(), &[Depth::U8], &[1, 3, 4])?;
        check.exactly("dst", dst.steps().raw(), src.size(), src.pixel_type())?;
        check_output_scale(check, dst.scale(), scale)?;

        let mut halfway: Mat = self.unwritten(Layout::aligned(src.size(), src.pixel_type())?)?;
        let (halfway, dst) = (halfway.raw_mut(), dst.steps_mut().raw_mut());
        for iteration in 0..params.iterations {
            let start = if iteration == 0 { src } else { &*dst };
            self.ops.bilateral_sweep(&rule, 0, start, guide, halfway)?;
            self.ops.bilateral_sweep(&rule, 1, halfway, guide, dst)?;
        }
        Ok(())
    }
}
