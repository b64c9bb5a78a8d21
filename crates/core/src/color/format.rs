use super::ChannelOrder;
use crate::{Pixel, PixelType};

/// What the u8 channels of a pixel mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ColorFormat {
    /// Red, green and blue, as in image files.
    Rgb,
    /// Blue, green and red, as in OpenCV.
    Bgr,
    /// Red, green, blue and alpha.
    Rgba,
    /// Blue, green, red and alpha.
    Bgra,
    /// One channel of brightness.
    Gray,
    /// Hue from 0 to 179 in steps of two degrees, then saturation and value from 0 to 255.
    Hsv,
}

impl ColorFormat {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::Rgb, Self::Bgr, Self::Rgba, Self::Bgra, Self::Gray, Self::Hsv];

    /// The type of its pixels.
    pub const fn pixel_type(self) -> PixelType {
        match self {
            Self::Gray => u8::TYPE,
            Self::Rgb | Self::Bgr | Self::Hsv => <[u8; 3]>::TYPE,
            Self::Rgba | Self::Bgra => <[u8; 4]>::TYPE,
        }
    }

    /// The order of its first three channels. Only BGR and BGRA reverse theirs.
    #[doc(hidden)]
    pub const fn order(self) -> ChannelOrder {
        if matches!(self, Self::Bgr | Self::Bgra) { ChannelOrder::Bgr } else { ChannelOrder::Rgb }
    }
}

/// How Y, U and V stand for a colour: the standard, and the range that the values span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum YuvEncoding {
    /// BT.601 with Y from 16 to 235: most webcams and SD video, and what OpenCV assumes.
    #[default]
    Bt601Limited,
    /// BT.601 with Y from 0 to 255: JPEG and Android cameras.
    Bt601Full,
    /// BT.709 with Y from 16 to 235: HD video.
    Bt709Limited,
    /// BT.709 with Y from 0 to 255.
    Bt709Full,
}

/// The fraction bits of [`YuvEncoding::coefficients`].
pub const YUV_SHIFT: u32 = 20;

impl YuvEncoding {
    /// Every encoding.
    pub const ALL: [Self; 4] =
        [Self::Bt601Limited, Self::Bt601Full, Self::Bt709Limited, Self::Bt709Full];

    /// The Y of black and the weight of Y. Then those of V in red, V in green, U in green and U in blue.
    #[doc(hidden)]
    pub fn coefficients(self) -> [i32; 6] {
        match self {
            // OpenCV's, which come from weights of three decimals.
            Self::Bt601Limited => [16, 1_220_542, 1_673_527, -852_492, -409_993, 2_116_026],
            Self::Bt601Full => from_standard(0.299, 0.114, false),
            Self::Bt709Limited => from_standard(0.2126, 0.0722, true),
            Self::Bt709Full => from_standard(0.2126, 0.0722, false),
        }
    }
}

/// `red` and `blue` are their shares of Y.
fn from_standard(red: f64, blue: f64, limited: bool) -> [i32; 6] {
    let (black, luma, chroma) =
        if limited { (16, 255.0 / 219.0, 255.0 / 224.0) } else { (0, 1.0, 1.0) };
    let (red_v, blue_u) = (2.0 * (1.0 - red) * chroma, 2.0 * (1.0 - blue) * chroma);
    let green = 1.0 - red - blue;
    let [luma, red_v, green_v, green_u, blue_u] =
        [luma, red_v, -red_v * red / green, -blue_u * blue / green, blue_u]
            .map(|weight| (weight * f64::from(1 << YUV_SHIFT)).round() as i32);
    [black, luma, red_v, green_v, green_u, blue_u]
}
