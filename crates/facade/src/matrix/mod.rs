use gpumat_core::{Element, Mat, MatRef, Pixel, PixelType, Result, Size};

use crate::Stream;

/// Making and copying matrices.
impl Stream {
    /// A new matrix of zeros.
    pub fn zeros<P: Pixel>(&self, size: impl Into<Size>) -> Result<Mat<P>> {
        self.zeros_of_type(size, P::TYPE)?.into_typed()
    }

    /// A new matrix of zeros, whose type is given at run time.
    pub fn zeros_of_type(&self, size: impl Into<Size>, pixel_type: PixelType) -> Result<Mat> {
        self.produce(size.into(), pixel_type, |dst| self.ops.clear(dst.raw_mut()))
    }

    /// A new matrix with the pixels of `src`.
    pub fn copy<P: Element>(&self, src: &MatRef<P>) -> Result<Mat<P>> {
        self.produce(src.size(), src.pixel_type(), |dst| self.copy_into(src, dst))
    }

    /// Copies pixels into a matrix of the same size and type.
    pub fn copy_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let check = self.check("copy");
        check.on_device("src", src.raw())?;
        check.exactly("dst", dst.raw(), src.size(), src.pixel_type())?;
        self.ops.copy(src.raw(), dst.raw_mut())
    }
}
