use gpumat_core::stereo::{Disparity, DisparityExport, Palette};
use gpumat_core::{AsMat, Element, Mat, MatRef, Pixel, PixelType, Result, Scalar};

use crate::Stream;

/// Reading and showing a disparity map.
impl Stream {
    /// The disparities in pixels, with NaN where they are invalid.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY as NONE};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![40, NONE], (2, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 16)?)?;
    /// let pixels = stream.download(&stream.disparity_to_pixels(&map)?)?.into_pixels();
    /// assert!(pixels[0] == 2.5 && pixels[1].is_nan());
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn disparity_to_pixels(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<f32>> {
        self.produce(disparity.size(), f32::TYPE, |dst| {
            self.disparity_to_pixels_into(disparity, dst)
        })
    }

    /// [`Self::disparity_to_pixels`] into an f32 matrix of the same size.
    ///
    /// # Errors
    /// If `dst` is not as stated.
    pub fn disparity_to_pixels_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src) = (self.check("disparity_to_pixels"), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.exactly("dst", dst.raw(), src.size(), f32::TYPE)?;
        self.ops.disparity_to_pixels(src, disparity.scale(), dst.raw_mut())
    }

    /// The disparities in pixels times `factor`, rounded and saturated to any depth. Invalid pixels
    /// become `invalid`, which a valid one can equal.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY as NONE};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![40, NONE], (2, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 16)?)?;
    /// let as_in_kitti = stream.export_disparity(&map, 256.0, 0_u16)?;
    /// assert_eq!(stream.download(&as_in_kitti)?.pixels(), [640, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `factor` is not finite.
    pub fn export_disparity<S: Scalar>(
        &self,
        disparity: &Disparity<impl AsMat>,
        factor: f64,
        invalid: S,
    ) -> Result<Mat<S>> {
        self.produce(disparity.size(), S::TYPE, |dst| {
            self.export_disparity_into(disparity, factor, invalid.to_f64(), dst)
        })
    }

    /// [`Self::export_disparity`] into one channel of the same size. An integer depth must hold
    /// `invalid` exactly.
    ///
    /// # Errors
    /// As [`Self::export_disparity`], or if `dst` or `invalid` is not as stated.
    pub fn export_disparity_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        factor: f64,
        invalid: f64,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src) = (self.check("export_disparity"), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.exactly("dst", dst.raw(), src.size(), PixelType::single(dst.depth()))?;
        let export = DisparityExport::new(check, disparity.scale(), factor, invalid, dst.depth())?;
        self.ops.export_disparity(src, &export, dst.raw_mut())
    }

    /// An RGBA picture of the map: blue at the far end of its range, red at the near end, and black
    /// where it is invalid.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY as NONE};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![0, 32, NONE], (3, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// let picture = stream.download(&stream.color_disparity(&map)?)?;
    /// assert_eq!(picture.pixels(), [[0, 0, 255, 255], [0, 255, 0, 255], [0, 0, 0, 255]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn color_disparity(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<[u8; 4]>> {
        self.color_disparity_with(disparity, Palette::default())
    }

    /// [`Self::color_disparity`] into four channels of u8 of the same size.
    ///
    /// # Errors
    /// If `dst` is not as stated.
    pub fn color_disparity_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.color_disparity_with_into(disparity, Palette::default(), dst)
    }

    /// [`Self::color_disparity`] with another [`ColorMap`](crate::stereo::ColorMap), another
    /// [`ChannelOrder`](crate::color::ChannelOrder), or both.
    ///
    /// ```
    /// use gpumat::color::ChannelOrder;
    /// use gpumat::stereo::{Disparity, DisparityScale};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let far = Disparity::new(stream.zeros::<i16>((1, 1))?, DisparityScale::new(0, 64, 1)?)?;
    /// let picture = stream.color_disparity_with(&far, ChannelOrder::Bgr)?;
    /// assert_eq!(stream.download(&picture)?.pixels(), [[255, 0, 0, 255]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn color_disparity_with(
        &self,
        disparity: &Disparity<impl AsMat>,
        palette: impl Into<Palette>,
    ) -> Result<Mat<[u8; 4]>> {
        self.produce(disparity.size(), <[u8; 4]>::TYPE, |dst| {
            self.color_disparity_with_into(disparity, palette, dst)
        })
    }

    /// [`Self::color_disparity_with`] into four channels of u8 of the same size.
    ///
    /// # Errors
    /// If `dst` is not as stated.
    pub fn color_disparity_with_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        palette: impl Into<Palette>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src) = (self.check("color_disparity"), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.exactly("dst", dst.raw(), src.size(), <[u8; 4]>::TYPE)?;
        self.ops.color_disparity(src, disparity.scale(), palette.into(), dst.raw_mut())
    }
}
