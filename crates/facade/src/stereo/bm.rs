use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{BmParams, DisparityScale, Matching};
use gpumat_core::{Border, Check, DeviceClass, Margins, MatRef, Pixel, Rect, Result, Size};

use super::in_grey;
use super::matcher::{Method, matcher};
use crate::{Device, Stream};

matcher! {
    /// Block matching of rectified pairs, in whole pixels: the quickest matcher, and the least accurate.
    ///
    /// It takes grey, RGB or RGBA images of u8, and gives each pixel the disparity at which the sum of
    /// squared differences over its window is least. Pixels in the [`BmParams::margins`], and those
    /// with too little texture, are invalid.
    ///
    /// ```
    /// use gpumat::stereo::{Bm, BmParams};
    /// use gpumat::{Device, HostMat};
    ///
    /// let device = Device::cpu();
    /// let stream = device.stream()?;
    /// let image = |shift| HostMat::from_fn((96, 32), |x, y| ((x + shift) * (x + shift + y)) as u8);
    /// let (left, right) = (stream.upload(&image(0)?)?, stream.upload(&image(5)?)?);
    /// let mut bm = Bm::new(&device, BmParams { disparities: 16, ..Default::default() })?;
    /// let disparity = bm.compute(&stream, &left, &right)?;
    /// assert_eq!(stream.download(disparity.steps())?.get(50, 16), Some(5));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    Bm(BmParams)
}

impl Bm {
    /// Whether a device is worth using rather than the CPU backend: true of every hardware GPU.
    pub fn is_worthwhile_on(device: &Device) -> bool {
        matches!(device.info().class, DeviceClass::DiscreteGpu | DeviceClass::IntegratedGpu)
    }
}

impl Method for BmParams {
    const NAME: &'static str = "bm";

    fn checked_scale(&self, check: Check<'_>) -> Result<DisparityScale> {
        self.check(check)
    }

    fn matching(&self, _: Check<'_>, size: Size) -> Result<(Matching<'_>, Size)> {
        let Margins { top, bottom, left, right } =
            if self.extend_borders { self.margins() } else { Margins::all(0) };
        Ok((Matching::Bm(self), Size::new(left + size.width + right, top + size.height + bottom)))
    }

    fn run(
        &self,
        stream: &Stream,
        [left, right]: [&MatRef; 2],
        dst: &mut MatRef,
        scratch: &mut Scratch,
    ) -> Result<()> {
        in_grey(stream, left, right, |left, right| {
            let mut run = |left: &MatRef, right: &MatRef, dst: &mut MatRef| {
                stream.ops.bm(self, left.raw(), right.raw(), dst.raw_mut(), scratch)
            };
            if !self.extend_borders {
                return run(left, right, dst);
            }
            let margins = self.margins();
            let extend = |image| stream.pad(image, margins, Border::Replicate);
            let (left, right) = (extend(left)?, extend(right)?);
            let map = stream.produce(left.size(), i16::TYPE, |map| run(&left, &right, map))?;
            let inside = Rect::new(margins.left, margins.top, dst.width(), dst.height());
            stream.copy_into(&map.view(inside)?, dst)
        })
    }
}
