use gpumat_core::stereo::{
    Disparity, DisparityScale, INVALID_DISPARITY, MedianParams, SpeckleParams,
};
use gpumat_core::{AsMat, AsMatMut, Check, Depth, Element, MatRef, RawMat, Result};

use super::check_output;
use crate::Stream;

/// Cleaning up a disparity map.
impl Stream {
    /// Makes small islands of disparity invalid, in place. Pixels side by side or one above the other
    /// are joined if they are close, so a smooth ramp is one region.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY, SpeckleParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![5, 6, 40], (3, 1))?)?;
    /// let mut map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// stream.filter_speckles(&mut map, &SpeckleParams { max_size: 1, max_difference: 1.0 })?;
    /// assert_eq!(stream.download(map.steps())?.pixels(), [5, 6, INVALID_DISPARITY]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is not i16 or has 2³² pixels or more, or `max_difference` is not from 0 to
    /// 65,535.
    pub fn filter_speckles(
        &self,
        disparity: &mut Disparity<impl AsMatMut>,
        params: &SpeckleParams,
    ) -> Result<()> {
        let check = self.check("filter_speckles");
        let max_step = params.check(check, disparity.scale())?;
        let map = disparity.steps_mut().raw_mut();
        check_speckled(check, "disparity", map, &[Depth::I16])?;
        self.ops.filter_speckles(map, INVALID_DISPARITY, params.max_size, max_step)
    }

    /// [`Self::filter_speckles`] for one channel of plain u8 or i16, whose values count as whole
    /// pixels. `new_value` stands for invalid: speckles become it, and pixels that hold it join nothing.
    ///
    /// ```
    /// use gpumat::{HostMat, stereo::SpeckleParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let mut image = stream.upload(&HostMat::from_pixels(vec![5_u8, 6, 40], (3, 1))?)?;
    /// let params = SpeckleParams { max_size: 1, max_difference: 1.0 };
    /// stream.filter_speckles_in_image(&mut image, 0, &params)?;
    /// assert_eq!(stream.download(&image)?.pixels(), [5, 6, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::filter_speckles`], but for u8 or i16, or if the image's depth does not hold
    /// `new_value`.
    pub fn filter_speckles_in_image(
        &self,
        image: &mut MatRef<impl Element>,
        new_value: i32,
        params: &SpeckleParams,
    ) -> Result<()> {
        let check = self.check("filter_speckles");
        let max_step = params.check(check, DisparityScale::new(0, 1, 1)?)?;
        check_speckled(check, "image", image.raw(), &[Depth::U8, Depth::I16])?;
        let values = if image.depth() == Depth::U8 { 0..=255 } else { -32768..=32767 };
        check.within("new_value", new_value, values)?;
        let filter = |map: &mut RawMat| {
            self.ops.filter_speckles(map, new_value as i16, params.max_size, max_step)
        };
        if image.depth() == Depth::I16 {
            return filter(image.raw_mut());
        }
        let mut wide = self.convert::<i16, _>(image, 1.0, 0.0)?;
        filter(wide.raw_mut())?;
        self.convert_into(&wide, 1.0, 0.0, image)
    }

    /// Gives each invalid pixel the smaller of the nearest valid disparities to its left and right, in
    /// place: what one camera cannot see is usually background. A row with none stays invalid.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, INVALID_DISPARITY as NONE};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![9, NONE, 4], (3, 1))?)?;
    /// let mut map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// stream.fill_holes(&mut map)?;
    /// assert_eq!(stream.download(map.steps())?.pixels(), [9, 4, 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is not i16.
    pub fn fill_holes(&self, disparity: &mut Disparity<impl AsMatMut>) -> Result<()> {
        let map = disparity.steps_mut().raw_mut();
        self.check("fill_holes").typed("disparity", map, &[Depth::I16], &[1])?;
        self.ops.fill_holes(map)
    }

    /// The median that [`MedianParams`] defines, guided by a grey, RGB or RGBA image of u8.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// use gpumat::stereo::{Disparity, DisparityScale, MedianParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let steps = stream.upload(&HostMat::<i16>::from_pixels(vec![5, 40, 5], (3, 1))?)?;
    /// let map = Disparity::new(steps, DisparityScale::new(0, 64, 1)?)?;
    /// let guide = stream.zeros::<u8>((3, 1))?;
    /// let smooth = stream.weighted_median(&map, &guide, &MedianParams::default())?;
    /// assert_eq!(stream.download(smooth.steps())?.pixels(), [5, 5, 5]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the map is not i16, `guide` has another size or type, or a parameter is out of range.
    pub fn weighted_median(
        &self,
        disparity: &Disparity<impl AsMat>,
        guide: &MatRef<impl Element>,
        params: &MedianParams,
    ) -> Result<Disparity> {
        self.produce_disparity(disparity.size(), disparity.scale(), |dst| {
            self.weighted_median_into(disparity, guide, params, dst)
        })
    }

    /// [`Self::weighted_median`] into a map of the same size and scale.
    ///
    /// # Errors
    /// As [`Self::weighted_median`], or if `dst` is not as stated.
    pub fn weighted_median_into(
        &self,
        disparity: &Disparity<impl AsMat>,
        guide: &MatRef<impl Element>,
        params: &MedianParams,
        dst: &mut Disparity<impl AsMatMut>,
    ) -> Result<()> {
        let (check, src) = (self.check("weighted_median"), disparity.steps().raw());
        let guide = guide.raw();
        params.check(check)?;
        check.typed("disparity", src, &[Depth::I16], &[1])?;
        check.shaped("guide", guide, src.size(), &[Depth::U8], &[1, 3, 4])?;
        check_output(check, dst, src.size(), disparity.scale())?;
        self.ops.weighted_median(params, src, guide, dst.steps_mut().raw_mut())
    }
}

/// The filter numbers the pixels in 32 bits.
fn check_speckled(
    check: Check<'_>,
    argument: &'static str,
    map: &RawMat,
    depths: &[Depth],
) -> Result<()> {
    check.typed(argument, map, depths, &[1])?;
    check.within("the number of pixels", map.size().area(), 0..=u32::MAX as usize)
}
