use gpumat_core::{Layout, Mat, Pixel, PixelType, Result, Size};

use crate::Stream;

/// Matrices of a required shape.
impl Stream {
    /// A new matrix of zeros with no gaps between its rows, for reshaping or for code that takes no
    /// pitch. Operations on it are slower if its rows are no multiple of 16 bytes.
    pub fn zeros_continuous<P: Pixel>(&self, size: impl Into<Size>) -> Result<Mat<P>> {
        let mut mat: Mat<P> = self.unwritten(Layout::packed(size.into(), P::TYPE)?)?;
        self.fill(0, &mut mat)?;
        Ok(mat)
    }

    /// Replaces a matrix by zeros of this size, unless it has that size already.
    pub fn ensure_size<P: Pixel>(&self, mat: &mut Mat<P>, size: impl Into<Size>) -> Result<()> {
        let size = size.into();
        self.check("ensure_size").on_device("mat", mat.raw())?;
        if mat.size() != size {
            *mat = self.zeros(size)?;
        }
        Ok(())
    }

    /// [`Self::ensure_size`] with a type that is given at run time.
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
