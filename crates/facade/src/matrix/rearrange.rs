use gpumat_core::matrix::{Flip, encode_border};
use gpumat_core::{Border, Check, Element, Margins, Mat, MatRef, Result, Size};

use crate::Stream;

/// Moving whole pixels, of any type. Each keeps every bit.
impl Stream {
    /// The matrix whose rows are the columns of `src`.
    ///
    /// ```
    /// use gpumat::HostMat;
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let square = stream.upload(&HostMat::from_pixels(vec![1_u8, 2, 3, 4], (2, 2))?)?;
    /// assert_eq!(stream.download(&stream.transpose(&square)?)?.pixels(), [1, 3, 2, 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result's rows would be past a matrix's limits.
    pub fn transpose<P: Element>(&self, src: &MatRef<P>) -> Result<Mat<P>> {
        self.produce(src.size().transposed(), src.pixel_type(), |dst| self.transpose_into(src, dst))
    }

    /// [`Self::transpose`] into a matrix of the same type, with the width and height exchanged.
    ///
    /// # Errors
    /// As [`Self::transpose`], or if `dst` is not as stated.
    pub fn transpose_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("transpose");
        check.on_device("src", src.raw())?;
        check.exactly("dst", dst.raw(), src.size().transposed(), src.pixel_type())?;
        self.ops.transpose(src.raw(), dst.raw_mut())
    }

    /// The mirror image of `src`.
    ///
    /// ```
    /// use gpumat::{Flip, HostMat};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let square = stream.upload(&HostMat::from_pixels(vec![1_u8, 2, 3, 4], (2, 2))?)?;
    /// let upside_down = stream.flip(&square, Flip::Vertical)?;
    /// assert_eq!(stream.download(&upside_down)?.pixels(), [3, 4, 1, 2]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// Only as [any operation](crate::Stream#errors).
    pub fn flip<P: Element>(&self, src: &MatRef<P>, flip: Flip) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.flip_into(src, flip, dst))
    }

    /// [`Self::flip`] into a matrix of the same size and type.
    ///
    /// # Errors
    /// If `dst` has another size or type.
    pub fn flip_into(
        &self,
        src: &MatRef<impl Element>,
        flip: Flip,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.check("flip").alike(src.raw(), dst.raw())?;
        self.ops.flip(src.raw(), flip, dst.raw_mut())
    }

    /// `src` inside margins of any width, which `border` fills.
    ///
    /// ```
    /// use gpumat::{Border, HostMat, Margins};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let row = stream.upload(&HostMat::from_pixels(vec![1_u8, 2, 3], (3, 1))?)?;
    /// let padded = stream.pad(&row, Margins { left: 2, ..Margins::all(0) }, Border::Reflect101)?;
    /// assert_eq!(stream.download(&padded)?.pixels(), [3, 2, 1, 2, 3]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the result is past a matrix's limits, if `src` is empty and the border is not constant,
    /// or if it has over four channels and the constant's values differ.
    pub fn pad<P: Element>(&self, src: &MatRef<P>, by: Margins, border: Border) -> Result<Mat<P>> {
        let size = padded_size(self.check("pad"), src.size(), by)?;
        self.produce(size, src.pixel_type(), |dst| self.pad_into(src, by, border, dst))
    }

    /// [`Self::pad`] into a matrix of the same type, and of the size with the margins.
    ///
    /// # Errors
    /// As [`Self::pad`], or if `dst` is not as stated.
    pub fn pad_into(
        &self,
        src: &MatRef<impl Element>,
        by: Margins,
        border: Border,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src, dst) = (self.check("pad"), src.raw(), dst.raw_mut());
        check.on_device("src", src)?;
        check.exactly("dst", dst, padded_size(check, src.size(), by)?, src.pixel_type())?;
        border.check(check, src.channels())?;
        if src.is_empty() && matches!(border, Border::Constant(_)) {
            return self.ops.fill(&encode_border(&border, src.pixel_type()), None, dst);
        }
        check.not_empty("src", src.size())?;
        self.ops.pad(src, by, &border, dst)
    }
}

/// The size of a matrix with margins around it.
fn padded_size(check: Check<'_>, size: Size, by: Margins) -> Result<Size> {
    let width = size.width.checked_add(by.left).and_then(|sum| sum.checked_add(by.right));
    let height = size.height.checked_add(by.top).and_then(|sum| sum.checked_add(by.bottom));
    let too_large = || check.invalid("margins", by, "within a matrix's limits");
    width.zip(height).map(Size::from).ok_or_else(too_large)
}
