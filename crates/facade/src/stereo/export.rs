use gpumat_core::stereo::{Disparity, DisparityExport, Palette};
use gpumat_core::{AsMat, Element, Mat, MatRef, Pixel, PixelType, Result, Scalar};

use crate::Stream;

/// Reading and showing a disparity map.
impl Stream {
    /// The disparities in pixels, with NaN where they are invalid.
    pub fn disparity_to_pixels(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<f32>> {
        self.produce(disparity.size(), f32::TYPE, |dst| {
            self.disparity_to_pixels_into(disparity, dst)
        })
    }

    /// [`Self::disparity_to_pixels`] into an f32 matrix of the same size.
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
    /// KITTI's files, for one, hold `export_disparity(&disparity, 256.0, 0_u16)`.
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
    pub fn color_disparity(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<[u8; 4]>> {
        self.color_disparity_with(disparity, Palette::default())
    }

    /// [`Self::color_disparity`] into four channels of u8 of the same size.
    pub fn color_disparity_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.color_disparity_with_into(disparity, Palette::default(), dst)
    }

    /// [`Self::color_disparity`] with another [`ColorMap`](crate::stereo::ColorMap), another
    /// [`ChannelOrder`](crate::color::ChannelOrder), or both.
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
