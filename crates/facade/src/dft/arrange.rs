use gpumat_core::dft::{DftParams, Roll};
use gpumat_core::{Complex, Depth, Element, Mat, MatRef, PixelType, RawMat, Result, Size};

use super::plan::check_floats;
use crate::Stream;

/// Laying a spectrum out.
impl Stream {
    /// All `width` columns of the spectrum that a half spectrum stands for. `params` are those of
    /// the transform that made it.
    ///
    /// ```
    /// use gpumat::{HostMat, dft::DftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let signal = stream.upload(&HostMat::from_pixels(vec![1_f32, 2.0, 3.0, 4.0], (4, 1))?)?;
    /// let params = DftParams::default();
    /// let whole = stream.full_spectrum(&stream.dft(&signal, &params)?, 4, &params)?;
    /// let whole = stream.download(&whole)?.into_pixels();
    /// assert_eq!(whole[3], whole[1].conj());
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `half` is empty or not complex, or does not have `width`/2 + 1 columns.
    pub fn full_spectrum(
        &self,
        half: &MatRef<impl Element>,
        width: usize,
        params: &DftParams,
    ) -> Result<Mat<Complex<f32>>> {
        let size = Size::new(width, half.height());
        self.produce(size, PixelType::COMPLEX, |dst| self.full_spectrum_into(half, params, dst))
    }

    /// [`Self::full_spectrum`] into a complex matrix, which gives the width.
    ///
    /// # Errors
    /// As [`Self::full_spectrum`], or if `dst` is not as stated.
    pub fn full_spectrum_into(
        &self,
        half: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, size) = (self.check("full_spectrum"), dst.size());
        check.not_empty("dst", size)?;
        check_floats(check, "dst", dst.raw(), size, 2)?;
        check_floats(check, "half", half.raw(), Size::new(size.width / 2 + 1, size.height), 2)?;
        self.ops.full_spectrum(half.raw(), params.rows, dst.raw_mut())
    }

    /// Rolls real or complex values so that frequency 0 lies at (W/2, H/2), like NumPy's `fftshift`.
    /// `params` are those of the transform: with [`DftParams::rows`], only the columns move.
    ///
    /// ```
    /// use gpumat::{HostMat, dft::DftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let frequencies = stream.upload(&HostMat::from_pixels(vec![0_f32, 1.0, -1.0], (3, 1))?)?;
    /// let rolled = stream.center_spectrum(&frequencies, &DftParams::default())?;
    /// assert_eq!(stream.download(&rolled)?.pixels(), [-1.0, 0.0, 1.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not one or two channels of f32.
    pub fn center_spectrum<P: Element>(
        &self,
        src: &MatRef<P>,
        params: &DftParams,
    ) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| {
            self.center_spectrum_into(src, params, dst)
        })
    }

    /// [`Self::center_spectrum`] into a matrix of the same size and type.
    ///
    /// # Errors
    /// As [`Self::center_spectrum`], or if `dst` is not as stated.
    pub fn center_spectrum_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.roll_halfway(
            "center_spectrum",
            src.raw(),
            params.rows,
            |side| side.div_ceil(2),
            dst.raw_mut(),
        )
    }

    /// Undoes [`Self::center_spectrum`], like NumPy's `ifftshift`.
    ///
    /// ```
    /// use gpumat::{HostMat, dft::DftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let frequencies = stream.upload(&HostMat::from_pixels(vec![-1_f32, 0.0, 1.0], (3, 1))?)?;
    /// let rolled = stream.uncenter_spectrum(&frequencies, &DftParams::default())?;
    /// assert_eq!(stream.download(&rolled)?.pixels(), [0.0, 1.0, -1.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not one or two channels of f32.
    pub fn uncenter_spectrum<P: Element>(
        &self,
        src: &MatRef<P>,
        params: &DftParams,
    ) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| {
            self.uncenter_spectrum_into(src, params, dst)
        })
    }

    /// [`Self::uncenter_spectrum`] into a matrix of the same size and type.
    ///
    /// # Errors
    /// As [`Self::uncenter_spectrum`], or if `dst` is not as stated.
    pub fn uncenter_spectrum_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.roll_halfway(
            "uncenter_spectrum",
            src.raw(),
            params.rows,
            |side| side / 2,
            dst.raw_mut(),
        )
    }

    fn roll_halfway(
        &self,
        operation: &'static str,
        src: &RawMat,
        rows: bool,
        half: fn(usize) -> usize,
        dst: &mut RawMat,
    ) -> Result<()> {
        let check = self.check(operation);
        check.typed("src", src, &[Depth::F32], &[1, 2])?;
        check_floats(check, "dst", dst, src.size(), src.channels())?;
        if src.is_empty() {
            return Ok(());
        }
        let sides = [src.width(), if rows { 1 } else { src.height() }];
        self.ops.roll(
            src,
            Roll { shift: sides.map(|side| half(side) % side), reversed: false },
            dst,
        )
    }
}
