use gpumat_core::dft::{Polar, Product};
use gpumat_core::{Complex, Element, Mat, MatRef, Pixel, PixelType, RawMat, Result};

use super::plan::check_floats;
use crate::Stream;

/// Arithmetic on spectra.
impl Stream {
    /// a·b for each pair of complex values, which convolves what they are the spectra of.
    ///
    /// ```
    /// use gpumat::Complex;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let a = stream.filled((1, 1), Complex::new(1_f32, 2.0))?;
    /// let b = stream.filled((1, 1), Complex::new(3_f32, 4.0))?;
    /// let product = stream.download(&stream.multiply_spectra(&a, &b)?)?;
    /// assert_eq!(product.pixels(), [Complex::new(-5.0, 10.0)]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `a` and `b` differ in size, or are not complex.
    pub fn multiply_spectra(
        &self,
        a: &MatRef<impl Element>,
        b: &MatRef<impl Element>,
    ) -> Result<Mat<Complex<f32>>> {
        self.produce(a.size(), PixelType::COMPLEX, |dst| self.multiply_spectra_into(a, b, dst))
    }

    /// [`Self::multiply_spectra`] into a complex matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::multiply_spectra`], or if `dst` is not as stated.
    pub fn multiply_spectra_into(
        &self,
        a: &MatRef<impl Element>,
        b: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.product("multiply_spectra", [a.raw(), b.raw()], Product::Plain, dst.raw_mut())
    }

    /// a·conj(b) for each pair of complex values, which correlates what they are the spectra of.
    ///
    /// ```
    /// use gpumat::Complex;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let a = stream.filled((1, 1), Complex::new(1_f32, 2.0))?;
    /// let b = stream.filled((1, 1), Complex::new(3_f32, 4.0))?;
    /// let product = stream.download(&stream.multiply_conjugate(&a, &b)?)?;
    /// assert_eq!(product.pixels(), [Complex::new(11.0, 2.0)]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `a` and `b` differ in size, or are not complex.
    pub fn multiply_conjugate(
        &self,
        a: &MatRef<impl Element>,
        b: &MatRef<impl Element>,
    ) -> Result<Mat<Complex<f32>>> {
        self.produce(a.size(), PixelType::COMPLEX, |dst| self.multiply_conjugate_into(a, b, dst))
    }

    /// [`Self::multiply_conjugate`] into a complex matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::multiply_conjugate`], or if `dst` is not as stated.
    pub fn multiply_conjugate_into(
        &self,
        a: &MatRef<impl Element>,
        b: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.product("multiply_conjugate", [a.raw(), b.raw()], Product::Conjugate, dst.raw_mut())
    }

    fn product(
        &self,
        operation: &'static str,
        [a, b]: [&RawMat; 2],
        how: Product,
        dst: &mut RawMat,
    ) -> Result<()> {
        for (argument, mat) in [("a", a), ("b", b), ("dst", dst)] {
            check_floats(self.check(operation), argument, mat, a.size(), 2)?;
        }
        self.ops.multiply_spectra([a, b], how, dst)
    }

    /// The distance of each complex value from 0.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let value = stream.filled((1, 1), gpumat::Complex::new(3_f32, 4.0))?;
    /// assert_eq!(stream.download(&stream.magnitude(&value)?)?.pixels(), [5.0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not complex.
    pub fn magnitude(&self, src: &MatRef<impl Element>) -> Result<Mat<f32>> {
        self.produce(src.size(), f32::TYPE, |dst| self.magnitude_into(src, dst))
    }

    /// [`Self::magnitude`] into a real matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::magnitude`], or if `dst` is not as stated.
    pub fn magnitude_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.polar("magnitude", src.raw(), Polar::Magnitude, dst.raw_mut())
    }

    /// The angle of each complex value, in radians from −π to π.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let value = stream.filled((1, 1), gpumat::Complex::new(0_f32, 2.0))?;
    /// let angle = stream.download(&stream.phase(&value)?)?.pixels()[0];
    /// assert_eq!(angle.to_degrees().round(), 90.0);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not complex.
    pub fn phase(&self, src: &MatRef<impl Element>) -> Result<Mat<f32>> {
        self.produce(src.size(), f32::TYPE, |dst| self.phase_into(src, dst))
    }

    /// [`Self::phase`] into a real matrix of the same size.
    ///
    /// # Errors
    /// As [`Self::phase`], or if `dst` is not as stated.
    pub fn phase_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.polar("phase", src.raw(), Polar::Phase, dst.raw_mut())
    }

    fn polar(
        &self,
        operation: &'static str,
        src: &RawMat,
        part: Polar,
        dst: &mut RawMat,
    ) -> Result<()> {
        check_floats(self.check(operation), "src", src, src.size(), 2)?;
        check_floats(self.check(operation), "dst", dst, src.size(), 1)?;
        self.ops.polar(src, part, dst)
    }
}
