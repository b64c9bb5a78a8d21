use gpumat_core::matrix::Conversion;
use gpumat_core::{Depth, Element, Mat, MatRef, Result, Scalar};

use crate::Stream;

/// Converting between depths.
impl Stream {
    /// `value * scale + offset` for each value, in the depth `S`. Halves round to even, integers
    /// saturate, and NaN gives the integer 0.
    ///
    /// It computes in f32 and rounds the product before the sum. It computes in f64, and so needs
    /// [`has_f64`](crate::DeviceInfo::has_f64), where either depth is f64, or where either is i32
    /// and `scale` and `offset` are not 1 and 0.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let image = stream.filled((4, 2), [0_u8, 64, 128])?;
    /// let unit = stream.convert::<f32, _>(&image, 1.0 / 128.0, -0.5)?;
    /// assert_eq!(stream.download(&unit)?.get(0, 0), Some([-0.5, 0.0, 0.5]));
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `scale` or `offset` is not finite in the type of the arithmetic, or that is f64 and the
    /// device has none.
    pub fn convert<S: Scalar, P: Element>(
        &self,
        src: &MatRef<P>,
        scale: f64,
        offset: f64,
    ) -> Result<Mat<P::WithDepth<S>>> {
        self.convert_dyn(src, S::DEPTH, scale, offset)?.into_typed()
    }

    /// [`Self::convert`] to a depth that is given at run time.
    ///
    /// # Errors
    /// As [`Self::convert`].
    pub fn convert_dyn(
        &self,
        src: &MatRef<impl Element>,
        depth: Depth,
        scale: f64,
        offset: f64,
    ) -> Result<Mat> {
        let pixel_type = src.pixel_type().with_depth(depth);
        self.produce(src.size(), pixel_type, |dst| self.convert_into(src, scale, offset, dst))
    }

    /// [`Self::convert`] into a matrix of the same size and channel count, and of any depth.
    ///
    /// # Errors
    /// As [`Self::convert`], or if `dst` is not as stated.
    pub fn convert_into(
        &self,
        src: &MatRef<impl Element>,
        scale: f64,
        offset: f64,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src, dst) = (self.check("convert"), src.raw(), dst.raw_mut());
        check.on_device("src", src)?;
        check.shaped("dst", dst, src.size(), &Depth::ALL, &[src.channels()])?;
        match Conversion::new(check, [src.depth(), dst.depth()], scale, offset)? {
            Some(conversion) => self.ops.convert(src, conversion, dst),
            None => self.ops.copy(src, dst),
        }
    }
}
