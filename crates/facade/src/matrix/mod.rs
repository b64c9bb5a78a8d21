mod channels;
mod convert;
mod lut;
mod rearrange;
mod shaped;

use gpumat_core::matrix::{PixelValue, encode_pixel};
use gpumat_core::{Element, Mat, MatRef, Pixel, PixelType, RawMat, Result, Size};

pub use self::lut::Lut;
use crate::Stream;

/// Making, filling and copying matrices. A mask is a u8 matrix of one channel and the same size,
/// which selects the pixels where it is not 0.
impl Stream {
    /// A new matrix of zeros.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let black = stream.zeros::<[u8; 3]>((2, 1))?;
    /// assert_eq!(stream.download(&black)?.pixels(), [[0, 0, 0]; 2]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn zeros<P: Pixel>(&self, size: impl Into<Size>) -> Result<Mat<P>> {
        self.zeros_dyn(size, P::TYPE)?.into_typed()
    }

    /// A new matrix of zeros, whose type is given at run time.
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn zeros_dyn(&self, size: impl Into<Size>, pixel_type: PixelType) -> Result<Mat> {
        self.filled_dyn(size, pixel_type, 0)
    }

    /// A new matrix that holds `pixel` everywhere.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let red = stream.filled((2, 1), [255_u8, 0, 0])?;
    /// assert_eq!(stream.download(&red)?.pixels(), [[255, 0, 0]; 2]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn filled<P: Pixel>(&self, size: impl Into<Size>, pixel: P) -> Result<Mat<P>> {
        let bytes = bytemuck::bytes_of(&pixel);
        self.produce(size.into(), P::TYPE, |dst| self.ops.fill(bytes, None, dst.raw_mut()))
    }

    /// A new matrix that holds `value` everywhere, whose type is given at run time.
    ///
    /// # Errors
    /// As [`Self::zeros`] and [`Self::fill`].
    pub fn filled_dyn(
        &self,
        size: impl Into<Size>,
        pixel_type: PixelType,
        value: impl PixelValue,
    ) -> Result<Mat> {
        self.produce(size.into(), pixel_type, |dst| self.fill(value, dst))
    }

    /// Sets every pixel to `value`.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let mut image = stream.zeros::<[u8; 3]>((4, 2))?;
    /// stream.fill([300, 128, -5], &mut image.row_mut(1)?)?;
    /// assert_eq!(stream.download(&image)?.get(0, 1), Some([255, 128, 0]));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `value` has neither one number nor one for each channel.
    pub fn fill(&self, value: impl PixelValue, dst: &mut MatRef<impl Element>) -> Result<()> {
        self.fill_raw(value, None, dst.raw_mut())
    }

    /// Sets the pixels that `mask` selects to `value`, and keeps the others.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let mut image = stream.filled((3, 1), 5_u8)?;
    /// let mask = stream.upload(&HostMat::from_pixels(vec![0_u8, 1, 255], (3, 1))?)?;
    /// stream.fill_masked(9, &mask, &mut image)?;
    /// assert_eq!(stream.download(&image)?.pixels(), [5, 9, 9]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::fill`], or if `mask` is not one channel of u8 of the same size.
    pub fn fill_masked(
        &self,
        value: impl PixelValue,
        mask: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.fill_raw(value, Some(mask.raw()), dst.raw_mut())
    }

    fn fill_raw(
        &self,
        value: impl PixelValue,
        mask: Option<&RawMat>,
        dst: &mut RawMat,
    ) -> Result<()> {
        let check = self.check("fill");
        check.on_device("dst", dst)?;
        mask.map_or(Ok(()), |mask| check.mask(mask, dst.size()))?;
        self.ops.fill(&encode_pixel(check, value, dst.pixel_type())?, mask, dst)
    }

    /// A new matrix with the pixels of `src`.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let image = stream.filled((4, 3), 5_u8)?;
    /// let strip = stream.copy(&image.rows(1..2)?)?;
    /// assert_eq!(stream.download(&strip)?.pixels(), [5; 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn copy<P: Element>(&self, src: &MatRef<P>) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.copy_into(src, dst))
    }

    /// Copies pixels into a matrix of the same size and type.
    ///
    /// # Errors
    /// If `dst` has another size or type.
    pub fn copy_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.check("copy").alike(src.raw(), dst.raw())?;
        self.ops.copy(src.raw(), dst.raw_mut())
    }

    /// A new matrix with the pixels of `src` that `mask` selects, and zeros elsewhere.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let mask = stream.upload(&HostMat::from_pixels(vec![0_u8, 1, 255], (3, 1))?)?;
    /// let selected = stream.copy_masked(&stream.filled((3, 1), 0.5_f32)?, &mask)?;
    /// assert_eq!(stream.download(&selected)?.pixels(), [0.0, 0.5, 0.5]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `mask` is not one channel of u8 of the same size.
    pub fn copy_masked<P: Element>(
        &self,
        src: &MatRef<P>,
        mask: &MatRef<impl Element>,
    ) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| {
            self.fill(0, dst)?;
            self.copy_masked_into(src, mask, dst)
        })
    }

    /// Copies the pixels that `mask` selects into a matrix of the same size and type, and keeps its
    /// others.
    ///
    /// # Errors
    /// As [`Self::copy_masked`], or if `dst` is not as stated.
    pub fn copy_masked_into(
        &self,
        src: &MatRef<impl Element>,
        mask: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("copy");
        check.alike(src.raw(), dst.raw())?;
        check.mask(mask.raw(), src.size())?;
        self.ops.copy_masked(src.raw(), mask.raw(), dst.raw_mut())
    }
}
