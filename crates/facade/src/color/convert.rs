use gpumat_core::color::{ColorFormat, Frame};
use gpumat_core::{Depth, Element, Mat, MatRef, PixelType, RawMat, Result};

use crate::Stream;

/// Colour formats. The source is a [`Frame`], or a plain matrix of grey, RGB or RGBA.
impl Stream {
    /// The grey of an RGB or RGBA image of u8 or u16: (9798·R + 19235·G + 3735·B + 16384) >> 15.
    /// [`Self::convert_color`] takes the other formats.
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let grey = stream.to_gray(&stream.filled((1, 1), [200_u8, 100, 50])?)?;
    /// assert_eq!(stream.download(&grey)?.pixels(), [124]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `src` is not 3 or 4 channels of u8 or u16.
    #[doc(alias = "to_grey")]
    pub fn to_gray<P: Element>(&self, src: &MatRef<P>) -> Result<Mat<P::Single>> {
        let grey = PixelType::single(src.depth());
        self.produce(src.size(), grey, |dst| self.to_gray_into(src, dst))
    }

    /// [`Self::to_gray`] into one channel of the same size and depth.
    ///
    /// # Errors
    /// As [`Self::to_gray`], or if `dst` is not as stated.
    pub fn to_gray_into(
        &self,
        src: &MatRef<impl Element>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.weigh_primaries("to_gray", src.raw(), ColorFormat::Rgb, &[3, 4], dst.raw_mut())
    }

    fn weigh_primaries(
        &self,
        operation: &'static str,
        src: &RawMat,
        format: ColorFormat,
        channels: &[usize],
        dst: &mut RawMat,
    ) -> Result<()> {
        let check = self.check(operation);
        check.typed("src", src, &[Depth::U8, Depth::U16], channels)?;
        check.exactly("dst", dst, src.size(), PixelType::single(src.depth()))?;
        self.ops.to_gray(src, format.order(), dst)
    }

    /// A frame as RGB.
    ///
    /// ```
    /// use gpumat::color::{Frame, YuvEncoding};
    /// use gpumat::{Device, HostMat};
    ///
    /// let stream = Device::cpu().stream()?;
    /// let nv12 = HostMat::from_pixels(vec![128_u8, 128, 128, 128, 100, 200], (2, 3))?;
    /// let rgb = stream.to_rgb(Frame::nv12(&stream.upload(&nv12)?, YuvEncoding::Bt601Limited))?;
    /// assert_eq!(stream.download(&rgb)?.pixels(), [[245, 83, 74]; 4]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::convert_color`].
    pub fn to_rgb<'a>(&self, src: impl Into<Frame<'a>>) -> Result<Mat<[u8; 3]>> {
        self.convert_color(src, ColorFormat::Rgb)?.into_typed()
    }

    /// [`Self::to_rgb`] into three channels of u8, of the frame's size.
    ///
    /// # Errors
    /// As [`Self::to_rgb`], or if `dst` is not as stated.
    pub fn to_rgb_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.convert_color_into(src, ColorFormat::Rgb, dst)
    }

    /// A frame as [`ColorFormat::Hsv`].
    ///
    /// ```
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let hsv = stream.to_hsv(&stream.filled((1, 1), [200_u8, 100, 50])?)?;
    /// assert_eq!(stream.download(&hsv)?.pixels(), [[10, 191, 200]]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`Self::convert_color`].
    pub fn to_hsv<'a>(&self, src: impl Into<Frame<'a>>) -> Result<Mat<[u8; 3]>> {
        self.convert_color(src, ColorFormat::Hsv)?.into_typed()
    }

    /// [`Self::to_hsv`] into three channels of u8, of the frame's size.
    ///
    /// # Errors
    /// As [`Self::to_hsv`], or if `dst` is not as stated.
    pub fn to_hsv_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        self.convert_color_into(src, ColorFormat::Hsv, dst)
    }

    /// A frame in any format. Alpha is kept where both formats have it, and is 255 where it is new.
    /// The depth is u8, except that RGB and BGR of u16 give grey of u16.
    ///
    /// ```
    /// use gpumat::color::{ColorFormat, Frame};
    /// # let stream = gpumat::Device::cpu().stream()?;
    /// let bgr = stream.filled((1, 1), [50_u8, 100, 200])?;
    /// let rgba = stream.convert_color(Frame::bgr(&bgr), ColorFormat::Rgba)?;
    /// assert_eq!(stream.download(&rgba)?.values::<u8>()?, [200, 100, 50, 255]);
    /// # Ok::<(), gpumat::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the frame's matrices do not have the depth, channels or size that its format needs.
    pub fn convert_color<'a>(&self, src: impl Into<Frame<'a>>, to: ColorFormat) -> Result<Mat> {
        let src = src.into();
        let primaries = src.primaries().filter(|_| to == ColorFormat::Gray);
        let pixel_type = primaries.map_or(to.pixel_type(), |it| PixelType::single(it.0.depth()));
        self.produce(src.size(), pixel_type, |dst| self.convert_color_into(src, to, dst))
    }

    /// [`Self::convert_color`] into a matrix of the frame's size and the format's type.
    ///
    /// # Errors
    /// As [`Self::convert_color`], or if `dst` is not as stated.
    pub fn convert_color_into<'a>(
        &self,
        src: impl Into<Frame<'a>>,
        to: ColorFormat,
        dst: &mut MatRef<impl Element>,
    ) -> Result<()> {
        let (check, src, dst) = (self.check("convert_color"), src.into(), dst.raw_mut());
        if let Some((pixels, from)) = src.primaries().filter(|_| to == ColorFormat::Gray) {
            let channels = [from.pixel_type().channels()];
            return self.weigh_primaries("convert_color", pixels, from, &channels, dst);
        }
        src.check(check)?;
        check.exactly("dst", dst, src.size(), to.pixel_type())?;
        if src.format() == Some(to) {
            return self.ops.copy(src.packing().pixels, dst);
        }
        self.ops.convert_color(&src, to, dst)
    }
}
