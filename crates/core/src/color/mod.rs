//! Colour conversions, network input and mean shift filtering.

mod format;
mod frame;
mod mean_shift;
mod network;

pub use format::{ColorFormat, YUV_SHIFT, YuvEncoding};
pub use frame::{Decoding, Frame, Packing};
pub use mean_shift::MeanShiftParams;
pub use network::{Fit, InputMapping, NetworkInput, check_network_input};

use crate::{RawMat, Result};

/// The weights of red, green and blue in grey. They add up to `1 << GREY_SHIFT`.
pub const GREY_WEIGHTS: [u32; 3] = [9798, 19235, 3735];
/// The fraction bits of [`GREY_WEIGHTS`].
pub const GREY_SHIFT: u32 = 15;

/// The order of a colour image's first three channels. A fourth is alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum ChannelOrder {
    /// Red first, as in image files and the `image` crate.
    #[default]
    Rgb,
    /// Blue first, as in OpenCV.
    Bgr,
}

impl ChannelOrder {
    /// Puts values for red, green and blue in this order.
    #[doc(hidden)]
    pub fn arrange<T>(self, [red, green, blue]: [T; 3]) -> [T; 3] {
        match self {
            Self::Rgb => [red, green, blue],
            Self::Bgr => [blue, green, red],
        }
    }
}

/// A backend's colour operations.
pub trait ColorOps {
    /// Weighs the first three of 3 or 4 channels of u8 or u16, and rounds halves up.
    fn to_gray(&self, src: &RawMat, order: ChannelOrder, dst: &mut RawMat) -> Result<()>;

    /// Converts a frame through RGB.
    fn convert_color(&self, src: &Frame<'_>, to: ColorFormat, dst: &mut RawMat) -> Result<()>;

    /// Writes three planes of f32 or f16 for each mapping.
    fn network_input(
        &self,
        src: &Frame<'_>,
        mappings: &[InputMapping],
        input: &NetworkInput,
        dst: &mut RawMat,
    ) -> Result<()>;

    /// Filters an image that is not empty, and has an aligned word for each pixel. `dst` takes its
    /// first 3 or 4 channels.
    fn mean_shift(&self, src: &RawMat, params: &MeanShiftParams, dst: &mut RawMat) -> Result<()>;

    /// Keeps 8 bits of each u16 value: `min(value >> shift, 255)`, with `shift` up to 8.
    fn top_bits(&self, src: &RawMat, shift: u32, dst: &mut RawMat) -> Result<()>;
}
