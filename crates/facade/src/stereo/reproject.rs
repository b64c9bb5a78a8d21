use gpumat_core::stereo::{Disparity, Reprojection};
use gpumat_core::{AsMat, Depth, Element, Mat, MatRef, Pixel, RawMat, Result};

use crate::Stream;

/// From disparities to points and depths.
impl Stream {
    /// The point (X/w, Y/w, Z/w) of each pixel, where (X, Y, Z, w) = `q`·(x, y, d, 1) and d is in
    /// pixels. An invalid pixel, or w = 0, gives three NaNs.
    ///
    /// `q` is given row by row. The points are in the unit of its baseline.
    ///
    /// ```
    /// use gpumat::stereo::{Disparity, DisparityScale};
    /// use gpumat::{Device, HostMat};
    ///
    /// let (focal_length, baseline, cx, cy) = (512.0, 0.125, 0.0, 0.0);
    /// let q = [
    ///     [1.0, 0.0, 0.0, -cx],
    ///     [0.0, 1.0, 0.0, -cy],
    ///     [0.0, 0.0, 0.0, focal_length],
    ///     [0.0, 0.0, 1.0 / baseline, 0.0],
    /// ];
    /// let stream = Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<u8>::from_pixels(vec![16], (1, 1))?)?;
    /// let disparity = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// let points = stream.download(&stream.reproject_to_3d(&disparity, &q)?)?;
    /// assert_eq!(points.pixels(), [[0.0, 0.0, 4.0]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an entry of `q` is not finite.
    pub fn reproject_to_3d(
        &self,
        disparity: &Disparity<impl AsMat>,
        q: &[[f64; 4]; 4],
    ) -> Result<Mat<[f32; 3]>> {
        self.produce(disparity.size(), <[f32; 3]>::TYPE, |dst| {
            self.reproject_to_3d_into(disparity, q, dst)
        })
    }

    /// [`Self::reproject_to_3d`] into three or four channels of f32 of the same size. A fourth
    /// channel is set to 1.
    ///
    /// # Errors
    /// As [`Self::reproject_to_3d`], or if `dst` is not as stated.
    pub fn reproject_to_3d_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        q: &[[f64; 4]; 4],
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.reproject("reproject_to_3d", disparity, q, &[3, 4], dst.raw_mut())
    }

    /// The third coordinate of [`Self::reproject_to_3d`].
    ///
    /// ```
    /// use gpumat::camera::RectifiedPair;
    /// use gpumat::stereo::{Disparity, DisparityScale};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&gpumat::HostMat::<i16>::from_pixels(vec![16, 32], (2, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// let cameras = RectifiedPair::new(512.0, [0.0, 0.0], 0.125);
    /// assert_eq!(stream.download(&stream.depth_map(&map, &cameras.q())?)?.pixels(), [4.0, 2.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If an entry of `q` is not finite.
    pub fn depth_map(
        &self,
        disparity: &Disparity<impl AsMat>,
        q: &[[f64; 4]; 4],
    ) -> Result<Mat<f32>> {
        self.produce(disparity.size(), f32::TYPE, |dst| self.depth_map_into(disparity, q, dst))
    }

    /// [`Self::depth_map`] into an f32 matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::depth_map`], or if `dst` is not as stated.
    pub fn depth_map_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        q: &[[f64; 4]; 4],
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.reproject("depth_map", disparity, q, &[1], dst.raw_mut())
    }

    fn reproject(
        &self,
        operation: &'static str,
        disparity: &Disparity<impl AsMat>,
        q: &[[f64; 4]; 4],
        channels: &[usize],
        dst: &mut RawMat,
    ) -> Result<()> {
        let (check, src) = (self.check(operation), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.shaped("dst", dst, src.size(), &[Depth::F32], channels)?;
        self.ops.reproject(src, &Reprojection::new(check, q, disparity.scale())?, dst)
    }
}
