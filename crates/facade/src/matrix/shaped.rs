use gpumat_core::{Layout, Mat, Pixel, PixelType, Result, Size};

use crate::Stream;

/// Matrices of a required shape.
impl Stream {
    /// A new matrix of zeros with no gaps between its rows, for reshaping or for code that takes no
    /// pitch. Operations on it are slower if its rows are no multiple of 16 bytes.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let row = stream.zeros_continuous::<u8>((3, 2))?.reshape(None, 1)?;
    /// assert_eq!(row.size(), (6, 1).into());
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the size is past a matrix's limits, or memory runs out.
    pub fn zeros_continuous<P: Pixel>(&self, size: impl Into<Size>) -> Result<Mat<P>> {
        let mut mat: Mat<P> = self.unwritten(Layout::packed(size.into(), P::TYPE)?)?;
        self.fill(0, &mut mat)?;
        Ok(mat)
    }

    /// Replaces a matrix by zeros of this size, unless it has that size already.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let mut image = stream.filled((2, 1), 5_u8)?;
    /// stream.ensure_size(&mut image, (2, 1))?;
    /// assert_eq!(stream.download(&image)?.pixels(), [5, 5]);
    /// stream.ensure_size(&mut image, (3, 1))?;
    /// assert_eq!(stream.download(&image)?.pixels(), [0, 0, 0]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::zeros`]. The matrix is then kept.
    pub fn ensure_size<P: Pixel>(&self, mat: &mut Mat<P>, size: impl Into<Size>) -> Result<()> {
        let size = size.into();
        self.check("ensure_size").on_device("mat", mat.raw())?;
        if mat.size() != size {
            *mat = self.zeros(size)?;
        }
        Ok(())
    }

    /// [`Self::ensure_size`] with a type that is given at run time.
    ///
    /// # Errors
    /// As [`Self::ensure_size`].
    pub fn ensure_size_dyn(
        &self,
        mat: &mut Mat,
        size: impl Into<Size>,
        pixel_type: PixelType,
    ) -> Result<()> {
        let size = size.into();
        self.check("ensure_size").on_device("mat", mat.raw())?;
        if (mat.size(), mat.pixel_type()) != (size, pixel_type) {
            *mat = self.zeros_dyn(size, pixel_type)?;
        }
        Ok(())
    }
}
