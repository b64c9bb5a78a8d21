use gpumat_core::stereo::{Disparity, DisparityScale, MedianParams, SpeckleParams};
use gpumat_core::{AsMat, AsMatMut, Depth, Element, Layout, Mat, MatRef, Pixel, Result};

use super::check_output;
use crate::{Device, Stream};

/// The parameters of [`Stream::make_dense`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DenseParams {
    /// For removing mismatches.
    pub speckles: SpeckleParams,
    /// For the last step.
    pub median: MedianParams,
    /// The bits of a u16 left image that its sensor fills, from 8 to 16. The default is 16.
    pub significant_bits: u32,
}

impl Default for DenseParams {
    fn default() -> Self {
        let (speckles, median) = Default::default();
        Self { speckles, median, significant_bits: 16 }
    }
}

impl DenseParams {
    /// Checks the parameters for maps of this scale, so that a program can do so before it matches.
    pub fn check(&self, device: &Device, scale: DisparityScale) -> Result<()> {
        let check = device.check("make_dense");
        self.speckles.check(check, scale)?;
        self.median.check(check)?;
        check.within("significant_bits", self.significant_bits, 8..=16)
    }
}

/// What [`Stream::make_dense`] gives.
#[derive(Debug)]
pub struct DenseDisparity {
    /// The map, with its holes filled in.
    pub disparity: Disparity,
    /// 255 where the disparity was measured, and 0 where it is a guess from the pixels around.
    /// [`Stream::keep_measured`] takes the guesses out.
    pub measured: Mat<u8>,
}

/// Making a disparity map dense.
impl Stream {
    /// Removes a matcher's speckles, fills the holes, and moves the edges onto those of the left
    /// image with a weighted median. `left` is grey, RGB or RGBA, of u8 or u16.
    pub fn make_dense(
        &self,
        matched: &Disparity<impl AsMat>,
        left: &MatRef<impl Element>,
        params: &DenseParams,
    ) -> Result<DenseDisparity> {
        let mut measured = self.unwritten(Layout::aligned(matched.size(), u8::TYPE)?)?;
        let disparity = self.produce_disparity(matched.size(), matched.scale(), |dst| {
            self.make_dense_into(matched, left, params, dst, &mut measured)
        })?;
        Ok(DenseDisparity { disparity, measured })
    }

    /// [`Self::make_dense`] into a map of the same size and scale, and a u8 mask of that size.
    pub fn make_dense_into(
        &self,
        matched: &Disparity<impl AsMat>,
        left: &MatRef<impl Element>,
        params: &DenseParams,
        dst: &mut Disparity<impl AsMatMut>,
        measured: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("make_dense");
        params.check(self.device(), matched.scale())?;
        check.typed("matched", matched.steps().raw(), &[Depth::I16], &[1])?;
        check.typed("left", left.raw(), &[Depth::U8, Depth::U16], &[1, 3, 4])?;
        check.size("left", left.size(), matched.size())?;
        check_output(check, dst, matched.size(), matched.scale())?;
        check.exactly("measured", measured.raw(), matched.size(), u8::TYPE)?;

        let mask = measured;
        let mut measured = Disparity::new(self.copy(matched.steps())?, matched.scale())?;
        self.filter_speckles(&mut measured, &params.speckles)?;
        self.valid_mask_into(&measured, mask)?;
        let mut filled = Disparity::new(self.copy(measured.steps())?, matched.scale())?;
        self.fill_holes(&mut filled)?;
        if left.depth() == Depth::U8 {
            return self.weighted_median_of_filled_into(
                &filled,
                &measured,
                left,
                &params.median,
                dst,
            );
        }
        let guide: Mat =
            self.produce(left.size(), left.pixel_type().with_depth(Depth::U8), |guide| {
                self.ops.top_bits(left.raw(), params.significant_bits - 8, guide.raw_mut())
            })?;
        self.weighted_median_of_filled_into(&filled, &measured, &guide, &params.median, dst)
    }
}
