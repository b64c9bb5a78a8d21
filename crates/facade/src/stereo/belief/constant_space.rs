use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{CsbpParams, Pair};
use gpumat_core::stereo::{DisparityScale, Matching};
use gpumat_core::{Check, MatRef, Result, Size};

use super::{COLOR_CHANNELS, LEAST_SIDE};
use crate::Stream;
use crate::stereo::matcher::{Method, matcher};

matcher! {
    /// Constant-space belief propagation on rectified pairs, to whole pixels.
    ///
    /// It takes grey, RGB or RGBA images of u8, from 3×3 up, and gives every pixel a disparity. Each
    /// pixel keeps only a few candidates, so the scratch memory does not grow with the disparities.
    ///
    /// ```
    /// use gpumat::stereo::{Csbp, CsbpParams};
    /// use gpumat::{Device, HostMat};
    ///
    /// let device = Device::cpu();
    /// let stream = device.stream()?;
    /// let image = |shift| HostMat::from_fn((96, 32), |x, y| ((x + shift) * (x + shift + y)) as u8);
    /// let (left, right) = (stream.upload(&image(0)?)?, stream.upload(&image(5)?)?);
    /// let mut csbp = Csbp::new(&device, CsbpParams { disparities: 16, ..Default::default() })?;
    /// let disparity = csbp.compute(&stream, &left, &right)?;
    /// let pixels = stream.download(&stream.disparity_to_pixels(&disparity)?)?;
    /// assert_eq!(pixels.get(50, 16).map(f32::round), Some(5.0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    Csbp(CsbpParams)
}

impl Method for CsbpParams {
    const NAME: &'static str = "csbp";
    const LEAST_SIDE: usize = LEAST_SIDE;

    fn checked_scale(&self, check: Check<'_>) -> Result<DisparityScale> {
        self.check(check)
    }

    fn matching(&self, check: Check<'_>, size: Size) -> Result<(Matching<'_>, Size)> {
        let (model, _) = self.model(check, COLOR_CHANNELS)?;
        Ok((Matching::Csbp(model, self.lists()), size))
    }

    fn run(
        &self,
        stream: &Stream,
        [left, right]: [&MatRef; 2],
        dst: &mut MatRef,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let (model, cost) = self.model(stream.check(Self::NAME), left.channels())?;
        let pair = Pair { left: left.raw(), right: right.raw(), cost, first_column: 0 };
        stream.ops.csbp(&model, self.lists(), pair, dst.raw_mut(), scratch)
    }
}
