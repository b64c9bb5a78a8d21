use gpumat_core::color::{ColorFormat, Decoding, Frame};
use gpumat_core::{Element, Mat, MatRef, Result};

use crate::Stream;

/// Colour formats. The source is a [`Frame`], or a plain matrix of grey, RGB or RGBA.
impl Stream {
    /// A frame as RGB.
    ///
    /// ```
    /// use gpumat::{Device, Frame, HostMat, YuvEncoding};
    ///
    /// let stream = Device::best()?.stream()?;
    /// let nv12 = HostMat::from_pixels(vec![128_u8, 128, 128, 128, 100, 200], (2, 3))?;
    /// let rgb = stream.to_rgb(Frame::nv12(&stream.upload(&nv12)?, YuvEncoding::Bt601Limited))?;
    /// assert_eq!(stream.download(&rgb)?.pixels(), [[245, 83, 74]; 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    pub fn to_rgb<'a>(&self, src: impl Into<Frame<'a>>) -> Result<Mat<[u8; 3]>> {
        self.convert_color(src, ColorFormat::Rgb)?.into_typed()
    }

    /// A frame as [`ColorFormat::Hsv`].
    pub fn to_hsv<'a>(&self, src: impl Into<Frame<'a>>) -> Result<Mat<[u8; 3]>> {
        self.convert_color(src, ColorFormat::Hsv)?.into_typed()
    }

    /// A frame in any format. Alpha is kept where both formats have it, and is 255 where it is new.
    pub fn convert_color<'a>(&self, src: impl Into<Frame<'a>>, to: ColorFormat) -> Result<Mat> {
        let src = src.into();
        self.produce(src.size(), to.pixel_type(), |dst| self.convert_color_into(src, to, dst))
    }

    /// [`Self::convert_color`] into a matrix of the frame's size and the format's type.
    pub fn convert_color_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        to: ColorFormat,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src, dst) = (self.check("convert_color"), src.into(), dst.raw_mut());
        src.check(check)?;
        check.exactly("dst", dst, src.size(), to.pixel_type())?;
        let packing = src.packing();
        match src.format() {
            Some(from) if from == to => self.ops.copy(packing.pixels, dst),
            Some(from) if to == ColorFormat::Grey && packing.decoding == Decoding::None => {
                self.ops.to_grey(packing.pixels, from.order(), dst)
            }
            _ => self.ops.convert_color(&src, to, dst),
        }
    }
}
