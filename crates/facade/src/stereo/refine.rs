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
    pub fn fill_holes(&self, disparity: &mut Disparity<impl AsMatMut>) -> Result<()> {
        let map = disparity.steps_mut().raw_mut();
        self.check("fill_holes").typed("disparity", map, &[Depth::I16], &[1])?;
        self.ops.fill_holes(map)
    }

    /// The median that [`MedianParams`] defines, guided by a grey, RGB or RGBA image of u8.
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
