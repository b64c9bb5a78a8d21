//! Fourier transforms, and what is done with them.

mod cache;
mod convolver;
mod plan;
mod shift;
mod spectrum;

pub(crate) use cache::PlanCache;
pub use convolver::{Convolver, ConvolverParams};
use gpumat_core::dft::{DftKind, DftParams};
use gpumat_core::{Complex, Element, Mat, MatRef, RawMat, Result, Size};
pub use plan::DftPlan;
pub use shift::Shift;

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
    /// # use gpumat::{Complex, Device, DftParams, HostMat};
    /// # let stream = Device::cpu().stream()?;
    /// let signal = stream.upload(&HostMat::from_pixels(vec![1_f32, 2.0, 3.0, 4.0], (4, 1))?)?;
    /// let spectrum = stream.download(&stream.dft(&signal, &DftParams::default())?)?;
    /// assert_eq!(spectrum.pixels(), [10.0.into(), Complex::new(-2.0, 2.0), (-2.0).into()]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    pub fn dft(&self, src: &MatRef<impl Element>, params: &DftParams) -> Result<Mat<Complex<f32>>> {
        DftPlan::cached(self, forward_kind(src.raw()), src.raw(), params)?.produce(self, src.raw())
    }

    /// [`Self::dft`] into a complex matrix of the spectrum's size.
    pub fn dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        DftPlan::cached(self, forward_kind(src.raw()), src.raw(), params)?.run_into(self, src, dst)
    }

    /// The complex values that have this spectrum.
    pub fn inverse_dft(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
    ) -> Result<Mat<Complex<f32>>> {
        DftPlan::cached(self, DftKind::Inverse, src.raw(), params)?.produce(self, src.raw())
    }

    /// [`Self::inverse_dft`] into a complex matrix of the transform's size.
    pub fn inverse_dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        DftPlan::cached(self, DftKind::Inverse, src.raw(), params)?.run_into(self, src, dst)
    }

    /// The real values that have this half spectrum. Two widths share each half spectrum, so `width`
    /// says which. As in NumPy, what no real input could have caused is ignored.
    pub fn inverse_real_dft(
        &self,
        src: &MatRef<impl Element>,
        width: usize,
        params: &DftParams,
    ) -> Result<Mat<f32>> {
        self.plan_real_inverse(src.raw(), width, params)?.produce(self, src.raw())
    }

    /// [`Self::inverse_real_dft`] into a real matrix, which gives the width.
    pub fn inverse_real_dft_into(
        &self,
        src: &MatRef<impl Element>,
        params: &DftParams,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.plan_real_inverse(src.raw(), dst.width(), params)?.run_into(self, src, dst)
    }

    fn plan_real_inverse(&self, src: &RawMat, width: usize, params: &DftParams) -> Result<DftPlan> {
        let size = Size::new(width, src.height());
        self.check("dft").size("size", params.size.unwrap_or(size), size)?;
        DftPlan::cached(self, DftKind::RealInverse, src, &DftParams { size: Some(size), ..*params })
    }
}
