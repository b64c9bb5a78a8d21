use super::{ColorFormat, YuvEncoding};
use crate::{AsMat, Check, Depth, Element, MatRef, RawMat, Result, Size};

/// An image on a device, with what its values mean. It only borrows, and so costs nothing.
///
/// A plain matrix converts to a frame of grey, RGB or RGBA, by its channel count. Its depth is u8,
/// except that RGB and BGR of u16 can be made grey.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pixels: &'a RawMat,
    kind: Kind<'a>,
}

#[derive(Clone, Copy, Debug)]
enum Kind<'a> {
    Color(ColorFormat),
    Nv12(YuvEncoding),
    Nv12Planes(&'a RawMat, YuvEncoding),
    Yuyv(YuvEncoding),
}

/// What turns a pixel's three values into red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decoding {
    /// They are those already.
    None,
    /// They are hue, saturation and value.
    Hsv,
    /// They are Y, U and V, and two neighbours in a row share their U and V.
    Yuv(YuvEncoding),
}

/// Where the three values of pixel (x, y) lie.
///
/// The first is byte `x * stride + offsets[0]` of row y of `pixels`. The others are at their offsets
/// in row `chroma_top + (y >> chroma_shift)` of `chroma`, with x rounded down to even for YUV.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "the formula explains them")]
pub struct Packing<'a> {
    pub pixels: &'a RawMat,
    pub chroma: &'a RawMat,
    pub chroma_top: usize,
    pub chroma_shift: u32,
    pub stride: usize,
    pub offsets: [usize; 3],
    pub decoding: Decoding,
}

impl<'a> Frame<'a> {
    /// An image whose pixels have this format.
    pub fn new(image: &'a MatRef<impl Element>, format: ColorFormat) -> Self {
        Self { pixels: image.raw(), kind: Kind::Color(format) }
    }

    /// BGR or BGRA, by the channel count.
    pub fn bgr(image: &'a MatRef<impl Element>) -> Self {
        Self::new(image, if image.channels() == 4 { ColorFormat::Bgra } else { ColorFormat::Bgr })
    }

    /// NV12 in one matrix of one channel: H rows of Y, then H/2 rows of U, V pairs.
    pub fn nv12(planes: &'a MatRef<impl Element>, encoding: YuvEncoding) -> Self {
        Self { pixels: planes.raw(), kind: Kind::Nv12(encoding) }
    }

    /// NV12 as two matrices or views. `luma` is W×H. `chroma` is W/2×H/2 with two channels, or
    /// W×H/2 with one.
    pub fn nv12_planes(
        luma: &'a MatRef<impl Element>,
        chroma: &'a MatRef<impl Element>,
        encoding: YuvEncoding,
    ) -> Self {
        Self { pixels: luma.raw(), kind: Kind::Nv12Planes(chroma.raw(), encoding) }
    }

    /// Rows of Y, U, Y, V for each two pixels: W×H with two channels, or the same bytes as one or four.
    pub fn yuyv(image: &'a MatRef<impl Element>, encoding: YuvEncoding) -> Self {
        Self { pixels: image.raw(), kind: Kind::Yuyv(encoding) }
    }

    /// The width and height of the picture.
    pub fn size(&self) -> Size {
        let size = self.pixels.size();
        match self.kind {
            Kind::Color(_) | Kind::Nv12Planes(..) => size,
            Kind::Nv12(_) => Size { height: size.height / 3 * 2, ..size },
            Kind::Yuyv(_) => Size { width: self.pixels.layout().row_bytes() / 2, ..size },
        }
    }

    /// Its format, unless it is YUV.
    pub fn format(&self) -> Option<ColorFormat> {
        if let Kind::Color(format) = self.kind { Some(format) } else { None }
    }

    /// The image and its format, if that is RGB or BGR, with or without alpha.
    #[doc(hidden)]
    pub fn primaries(&self) -> Option<(&'a RawMat, ColorFormat)> {
        let has_primaries = |it: &ColorFormat| ![ColorFormat::Gray, ColorFormat::Hsv].contains(it);
        self.format().filter(has_primaries).map(|format| (self.pixels, format))
    }

    /// How backends read it.
    #[doc(hidden)]
    pub fn packing(&self) -> Packing<'a> {
        let pixels = self.pixels;
        let packed = |stride, offsets, decoding| Packing {
            pixels,
            chroma: pixels,
            chroma_top: 0,
            chroma_shift: 0,
            stride,
            offsets,
            decoding,
        };
        let nv12 = |chroma, chroma_top, encoding| Packing {
            chroma,
            chroma_top,
            chroma_shift: 1,
            ..packed(1, [0, 0, 1], Decoding::Yuv(encoding))
        };
        match self.kind {
            Kind::Color(ColorFormat::Gray) => packed(1, [0; 3], Decoding::None),
            Kind::Color(ColorFormat::Hsv) => packed(3, [0, 1, 2], Decoding::Hsv),
            Kind::Color(format) => {
                packed(pixels.channels(), format.order().arrange([0, 1, 2]), Decoding::None)
            }
            Kind::Nv12(encoding) => nv12(pixels, self.size().height, encoding),
            Kind::Nv12Planes(chroma, encoding) => nv12(chroma, 0, encoding),
            Kind::Yuyv(encoding) => packed(2, [0, 1, 3], Decoding::Yuv(encoding)),
        }
    }

    /// Its matrices must be on the device, with the types and sizes of its format.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>) -> Result<()> {
        let (pixels, Size { width, height }) = (self.pixels, self.pixels.size());
        let bytes = |name, mat, channels: &[usize]| check.typed(name, mat, &[Depth::U8], channels);
        let shaped = |name, fits: bool, expected: &str| {
            if fits { Ok(()) } else { Err(check.invalid(name, pixels.size(), expected)) }
        };
        match self.kind {
            Kind::Color(format) => bytes("src", pixels, &[format.pixel_type().channels()]),
            Kind::Nv12(_) => {
                bytes("src", pixels, &[1])?;
                let expected = "of even width, with a multiple of 3 rows, to hold NV12";
                shaped("src", width % 2 == 0 && height % 3 == 0, expected)
            }
            Kind::Nv12Planes(chroma, _) => {
                bytes("luma", pixels, &[1])?;
                shaped("luma", width % 2 == 0 && height % 2 == 0, "of even width and height")?;
                bytes("chroma", chroma, &[1, 2])?;
                let expected = Size::new(width / chroma.channels(), height / 2);
                check.size("chroma", chroma.size(), expected)
            }
            Kind::Yuyv(_) => {
                bytes("src", pixels, &[1, 2, 4])?;
                let whole_pairs = pixels.layout().row_bytes().is_multiple_of(4);
                shaped("src", whole_pairs, "an even number of pixels wide, to hold YUYV")
            }
        }
    }
}

impl<'a, P: Element> From<&'a MatRef<P>> for Frame<'a> {
    fn from(image: &'a MatRef<P>) -> Self {
        let format = match image.channels() {
            1 => ColorFormat::Gray,
            4 => ColorFormat::Rgba,
            _ => ColorFormat::Rgb,
        };
        Self::new(image, format)
    }
}

impl<'a, M: AsMat> From<&'a M> for Frame<'a> {
    fn from(image: &'a M) -> Self {
        image.as_mat().into()
    }
}
