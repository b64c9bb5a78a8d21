use gpumat_core::stereo::{DenseRule, Disparity, DisparityScale, MedianParams, SpeckleParams};
use gpumat_core::{AsMat, AsMatMut, Depth, Element, Layout, Mat, MatRef, Pixel, Result};

use super::check_output;
use crate::{Device, Stream};

/// The parameters of [`Stream::make_dense`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DenseParams {
    /// For removing mismatches.
    pub speckles: SpeckleParams,
    /// For moving edges onto those of the left image.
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
    ///
    /// # Errors
    /// If a parameter is out of range.
    pub fn check(&self, device: &Device, scale: DisparityScale) -> Result<()> {
        let check = device.check("make_dense");
        self.speckles.check(check, scale)?;
        self.median.check(check)?;
        check.significant_bits(self.significant_bits)
    }
}

/// What [`Stream::make_dense`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct DenseDisparity {
    /// The map, with its holes filled in.
    pub disparity: Disparity,
    /// 255 where the disparity was measured: the matcher found one, and the map is within 3 pixels
    /// of it. 0 where it is a guess. [`Stream::keep_measured`] takes the guesses out.
    pub measured: Mat<u8>,
}

/// Making a disparity map dense.
impl Stream {
    /// Removes a matcher's speckles and fattened edges, fills the holes, moves the edges onto those
    /// of the left image, and smooths along surfaces. `left` is grey, RGB or RGBA, of u8 or u16.
    ///
    /// Pixels stay invalid only in rows with no sound match, and far from those of other rows.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{DenseParams, Disparity, DisparityScale, INVALID_DISPARITY};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let holed = HostMat::from_fn((32, 32), |x, _| if x == 16 { INVALID_DISPARITY } else { 7 })?;
    /// let map = Disparity::new(stream.upload(&holed)?, DisparityScale::new(0, 64, 1)?)?;
    /// let dense = stream.make_dense(&map, &stream.zeros::<u8>((32, 32))?, &DenseParams::default())?;
    /// assert_eq!(stream.download(dense.disparity.steps())?.get(16, 9), Some(7));
    /// assert_eq!(stream.download(&dense.measured)?.get(16, 9), Some(0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is not i16, `left` has another size or type, or a parameter is out of range.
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
    ///
    /// # Errors
    /// As [`Self::make_dense`], or if an output is not as stated.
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
        check.shaped("left", left.raw(), matched.size(), &[Depth::U8, Depth::U16], &[1, 3, 4])?;
        check_output(check, dst, matched.size(), matched.scale())?;
        check.exactly("measured", measured.raw(), matched.size(), u8::TYPE)?;

        if matched.size().is_empty() {
            return Ok(());
        }

        let narrowed: Mat;
        let guide = if left.depth() == Depth::U8 {
            left.raw()
        } else {
            narrowed = self.to_8_bits(left, params.significant_bits)?;
            narrowed.raw()
        };
        let mut scratch = Disparity::new(self.copy(matched.steps())?, matched.scale())?;
        self.filter_speckles(&mut scratch, &params.speckles)?;
        let (scratch, dst) = (scratch.steps_mut().raw_mut(), dst.steps_mut().raw_mut());
        let rule = DenseRule::new(matched.scale());
        self.ops.trim_edges(rule, scratch, guide, dst)?;
        self.ops.fill_by_vote(rule, dst, guide, scratch)?;
        let mut median: Mat<i16> = self.unwritten(Layout::aligned(matched.size(), i16::TYPE)?)?;
        self.ops.weighted_median(&params.median, scratch, guide, median.raw_mut())?;
        self.ops.smooth_planes(rule, median.raw(), matched.steps().raw(), dst, measured.raw_mut())
    }
}
