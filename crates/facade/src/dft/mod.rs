//! Fourier transforms, and what is done with them.

mod arrange;
mod cache;
mod convolver;
mod plan;
mod shift;
mod spectrum;

pub(crate) use cache::PlanCache;
pub use convolver::{Convolver, ConvolverParams};
use gpumat_core::dft::Transform;
pub use gpumat_core::dft::{
    DftEngine, DftKind, DftParams, DftScaling, MAX_DFT_LENGTH, next_fast_length,
};
use gpumat_core::{Complex, Element, Mat, MatRef, RawMat, Result, Size};
pub use plan::DftPlan;
pub use shift::Shift;

use self::plan::{check_floats, check_transform};
use crate::Stream;

fn forward_kind(src: &RawMat) -> DftKind {
    if src.channels() == 1 { DftKind::RealForward } else { DftKind::Forward }
}

/// Fourier transforms of any size. They never change their input. The device keeps the 16 most recent
/// plans, so only the first call of a kind and size pays for planning.
impl Stream {
    /// The spectrum of complex values, or the half spectrum of real ones: its first W/2 + 1 columns.
    /// F(u, v) = Σ src(x, y)·exp(−2πi·(u·x/W + v·y/H)).
    ///
    /// ```
    /// # use gpumat::dft::DftParams;
    /// # use gpumat::{Complex, Device, HostMat};
    /// # let stream = Device::cpu().stream()?;
    /// let signal = stream.upload(&HostMat::from_pixels(vec![1_f32, 2.0, 3.0, 4.0], (4, 1))?)?;
    /// let spectrum = stream.download(&stream.dft(&signal, &DftParams::default())?)?;
    /// assert_eq!(spectrum.pixels(), [10.0.into(), Complex::new(-2.0, 2.0), (-2.0).into()]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is empty or is not one or two channels of f32, a side is over [`MAX_DFT_LENGTH`],
    /// or the engine that `params` name cannot do it.
    pub fn dft(&self, src: &MatRef<impl Element>, params: &DftParams) -> Result<Mat<Complex<f32>>> {
        self.transformed(
            check_transform(self, forward_kind(src.raw()), src.raw(), params)?,
            src.raw(),
        )
    }

    /// [`Self::dft`] into a complex matrix of the spectrum's size.
    ///
    /// # Errors
    /// As [`Self::dft`], or if `dst` is not as stated.
    pub fn dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let transform = check_transform(self, forward_kind(src.raw()), src.raw(), params)?;
        self.transform_into(transform, src.raw(), dst.raw_mut())
    }

    /// The complex values that have this spectrum.
    ///
    /// ```
    /// use gpumat::{Complex, dft::DftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let flat = stream.filled((2, 1), Complex::new(4_f32, 0.0))?;
    /// let pulse = stream.download(&stream.inverse_dft(&flat, &DftParams::default())?)?;
    /// assert_eq!(pulse.pixels(), [Complex::new(4.0, 0.0), Complex::new(0.0, 0.0)]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::dft`], or if `src` is not complex.
    pub fn inverse_dft(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
    ) -> Result<Mat<Complex<f32>>> {
        self.transformed(check_transform(self, DftKind::Inverse, src.raw(), params)?, src.raw())
    }

    /// [`Self::inverse_dft`] into a complex matrix of the transform's size.
    ///
    /// # Errors
    /// As [`Self::inverse_dft`], or if `dst` is not as stated.
    pub fn inverse_dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let transform = check_transform(self, DftKind::Inverse, src.raw(), params)?;
        self.transform_into(transform, src.raw(), dst.raw_mut())
    }

    /// The real values that have this half spectrum. Two widths share each half spectrum, so `width`
    /// says which. As in NumPy, what no real input could have caused is ignored.
    ///
    /// ```
    /// use gpumat::{HostMat, dft::DftParams};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let signal = stream.upload(&HostMat::from_pixels(vec![1_f32, 2.0, 3.0, 4.0], (4, 1))?)?;
    /// let params = DftParams::default();
    /// let back = stream.inverse_real_dft(&stream.dft(&signal, &params)?, 4, &params)?;
    /// assert_eq!(stream.download(&back)?.pixels(), [1.0, 2.0, 3.0, 4.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::inverse_dft`], or if `src` does not have `width`/2 + 1 columns.
    pub fn inverse_real_dft(
        &self,
        src: &MatRef<impl Element>,
        width: usize,
        params: &DftParams,
    ) -> Result<Mat<f32>> {
        self.transformed(self.check_real_inverse(src.raw(), width, params)?, src.raw())
    }

    /// [`Self::inverse_real_dft`] into a real matrix, which gives the width.
    ///
    /// # Errors
    /// As [`Self::inverse_real_dft`], or if `dst` is not as stated.
    pub fn inverse_real_dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let transform = self.check_real_inverse(src.raw(), dst.width(), params)?;
        self.transform_into(transform, src.raw(), dst.raw_mut())
    }

    fn transformed<P: Element>(&self, transform: Transform, src: &RawMat) -> Result<Mat<P>> {
        let (size, pixel_type) = transform.output();
        self.produce(size, pixel_type, |dst| self.transform_into(transform, src, dst.raw_mut()))
    }

    /// Planning can take seconds and gigabytes, so it waits until there is an output that fits.
    fn transform_into(&self, transform: Transform, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let (size, pixel_type) = transform.output();
        check_floats(self.check("dft"), "dst", dst, size, pixel_type.channels())?;
        DftPlan::cached(self, transform, src)?.run_raw(self, src, dst)
    }

    fn check_real_inverse(
        &self,
        src: &RawMat,
        width: usize,
        params: &DftParams,
    ) -> Result<Transform> {
        let size = Size::new(width, src.height());
        self.check("dft").size("size", params.size.unwrap_or(size), size)?;
        check_transform(self, DftKind::RealInverse, src, &DftParams { size: Some(size), ..*params })
    }
}
