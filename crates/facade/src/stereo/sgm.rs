use gpumat_core::backend::Scratch;
use gpumat_core::stereo::{DisparityScale, Matching, SgmParams};
use gpumat_core::{Check, Depth, MatRef, Result, Size};

use super::in_grey;
use super::matcher::{Method, matcher};
use crate::Stream;

matcher! {
    /// Semi-global matching of rectified pairs, to a sixteenth of a pixel.
    ///
    /// It takes grey, RGB or RGBA images of u8 or u16, and keeps its scratch memory from one pair to the
    /// next. Pixels that it cannot match are invalid; [`Stream::make_dense`] fills them in.
    ///
    /// ```
    /// use gpumat::stereo::{Sgm, SgmParams};
    /// use gpumat::{Device, HostMat};
    ///
    /// let device = Device::cpu();
    /// let stream = device.stream()?;
    /// let image = |shift| HostMat::from_fn((96, 32), |x, y| ((x + shift) * (x + shift + y)) as u8);
    /// let (left, right) = (stream.upload(&image(0)?)?, stream.upload(&image(5)?)?);
    /// let mut sgm = Sgm::new(&device, SgmParams { disparities: 16, ..Default::default() })?;
    /// let disparity = sgm.compute(&stream, &left, &right)?;
    /// let pixels = stream.download(&stream.disparity_to_pixels(&disparity)?)?;
    /// assert_eq!(pixels.get(50, 16).map(f32::round), Some(5.0));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    Sgm(SgmParams)
}

impl Method for SgmParams {
    const NAME: &'static str = "sgm";
    const DEPTHS: &'static [Depth] = &[Depth::U8, Depth::U16];

    fn checked_scale(&self, check: Check<'_>) -> Result<DisparityScale> {
        self.check(check)
    }

    fn matching(&self, _: Check<'_>, size: Size) -> Result<(Matching<'_>, Size)> {
        Ok((Matching::Sgm(self), size))
    }

    fn run(
        &self,
        stream: &Stream,
        [left, right]: [&MatRef; 2],
        dst: &mut MatRef,
        scratch: &mut Scratch,
    ) -> Result<()> {
        in_grey(stream, left, right, |left, right| {
            stream.ops.sgm(self, left.raw(), right.raw(), dst.raw_mut(), scratch)
        })
    }
}
