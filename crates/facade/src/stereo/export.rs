use gpumat_core::color::ChannelOrder;
use gpumat_core::stereo::Disparity;
use gpumat_core::{AsMat, Element, Mat, MatRef, Pixel, Result};

use crate::Stream;

/// Reading and showing a disparity map.
impl Stream {
    /// The disparities in pixels, with NaN where they are invalid.
    pub fn disparity_to_pixels(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<f32>> {
        self.produce(disparity.size(), f32::TYPE, |dst| {
            self.disparity_to_pixels_into(disparity, f32::NAN, dst)
        })
    }

    /// [`Self::disparity_to_pixels`] with any value for invalid, into an f32 matrix of the same size.
    pub fn disparity_to_pixels_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        invalid: f32,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src) = (self.check("disparity_to_pixels"), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.exactly("dst", dst.raw(), src.size(), f32::TYPE)?;
        self.ops.disparity_to_pixels(src, disparity.scale(), invalid, dst.raw_mut())
    }

    /// An RGBA picture of the map: blue at the far end of its range, red at the near end, and black
    /// where it is invalid.
    pub fn color_disparity(&self, disparity: &Disparity<impl AsMat>) -> Result<Mat<[u8; 4]>> {
        self.produce(disparity.size(), <[u8; 4]>::TYPE, |dst| {
            self.color_disparity_into(disparity, ChannelOrder::Rgb, dst)
        })
    }

    /// [`Self::color_disparity`] in either channel order, into four channels of u8 of the same size.
    pub fn color_disparity_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        order: ChannelOrder,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src) = (self.check("color_disparity"), disparity.steps().raw());
        check.on_device("disparity", src)?;
        check.exactly("dst", dst.raw(), src.size(), <[u8; 4]>::TYPE)?;
        self.ops.color_disparity(src, disparity.scale(), order, dst.raw_mut())
    }
}
