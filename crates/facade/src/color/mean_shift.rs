use gpumat_core::color::{ColorFormat, MeanShiftParams};
use gpumat_core::{Element, Mat, MatRef, Result};

use crate::Stream;

/// Mean shift filtering.
impl Stream {
    /// Flattens the colours of a u8 image of 3 or 4 channels, and keeps its edges. Each pixel moves
    /// to the mean of the similar pixels around it until it settles, and takes the colour that it
    /// ends with. A fourth channel is copied.
    pub fn mean_shift<P: Element>(
        &self,
        src: &MatRef<P>,
        params: &MeanShiftParams,
    ) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.mean_shift_into(src, params, dst))
    }

    /// [`Self::mean_shift`] into a matrix of the same size and type.
    pub fn mean_shift_into(
        &self,
        src: &MatRef<impl Element>,
        params: &MeanShiftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        params.check(self.check("mean_shift"), src.raw(), dst.raw())?;
        if src.is_empty() {
            return Ok(());
        }
        // Backends read whole, aligned words.
        let words = self.convert_color(src, ColorFormat::Rgba)?;
        self.ops.mean_shift(words.raw(), params, dst.raw_mut())
    }
}
