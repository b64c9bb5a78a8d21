use gpumat_core::stereo::{BilateralParams, Disparity};
use gpumat_core::{AsMat, AsMatMut, Depth, Element, Layout, Mat, MatRef, Result};

use super::check_output_scale;
use crate::Stream;

/// The disparity bilateral filter.
impl Stream {
    /// The filter that [`BilateralParams`] describes, guided by a grey, RGB or RGBA image of u8. It
    /// takes a map of i16 or u8, and invalid pixels neither change nor count.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{BilateralParams, Disparity, DisparityScale};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let edge_at = |column| HostMat::from_fn((8, 8), |x, _| if x < column { 5_u8 } else { 60 });
    /// let map = Disparity::new(stream.upload(&edge_at(3)?)?, DisparityScale::new(0, 64, 1)?)?;
    /// let guide = stream.upload(&edge_at(4)?)?;
    /// let moved = stream.disparity_bilateral(&map, &guide, &BilateralParams::default())?;
    /// assert_eq!(stream.download(&moved.steps().row(4)?)?.pixels(), [5, 5, 5, 5, 60, 60, 60, 60]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `guide` has another size or type, a parameter is out of range, or a window's cost could
    /// overflow; the error then says how far to lower `max_disc_threshold`.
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
    ///
    /// # Errors
    /// As [`Self::disparity_bilateral`], or if `dst` is not as stated.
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
