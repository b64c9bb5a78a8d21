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
