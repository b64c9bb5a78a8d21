use gpumat_core::color::{ColorFormat, MeanShiftParams};
use gpumat_core::{Element, Mat, MatRef, Result};

use crate::Stream;

/// Mean shift filtering.
impl Stream {
    /// Flattens the colours of a u8 image of 3 or 4 channels, and keeps its edges. Each pixel moves
    /// to the mean of the similar pixels around it until it settles, and takes the colour that it
    /// ends with. A fourth channel is copied.
    ///
    /// ```
    /// use gpumat::{HostMat, color::MeanShiftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let greys = [10_u8, 14, 200].map(|level| [level; 3]);
    /// let image = stream.upload(&HostMat::from_pixels(greys.to_vec(), (3, 1))?)?;
    /// let flat = stream.download(&stream.mean_shift(&image, &MeanShiftParams::new(1, 20.0))?)?;
    /// assert_eq!(flat.pixels(), [[11; 3], [11; 3], [200; 3]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` has another type, or a parameter is out of range.
    pub fn mean_shift<P: Element>(
        &self,
        src: &MatRef<P>,
        params: &MeanShiftParams,
    ) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.mean_shift_into(src, params, dst))
    }

    /// [`Self::mean_shift`] into a matrix of the same size and type.
    ///
    /// # Errors
    /// As [`Self::mean_shift`], or if `dst` is not as stated.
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
