use gpumat_core::{Depth, Element, HostMat, Mat, MatRef, Result};

use crate::Stream;

/// The `significant_bits` to match an image with: those that its brightest u16 value fills, and at
/// least 8. Alpha does not count. For a pair, take the larger of the two.
///
/// ```
/// let twelve_bits = gpumat::HostMat::from_pixels(vec![17_u16, 4000], (2, 1))?;
/// assert_eq!(gpumat::stereo::significant_bits(&twelve_bits), 12);
/// # Ok::<(), gpumat::Error>(())
/// ```
pub fn significant_bits(image: &HostMat<impl Element>) -> u32 {
    let colors = if image.channels() < 3 { 1 } else { 3 };
    let pixels = image.values::<u16>().unwrap_or_default().chunks_exact(image.channels());
    let filled = pixels.flat_map(|pixel| &pixel[..colors]).fold(0, |filled, value| filled | value);
    (u16::BITS - filled.leading_zeros()).max(8)
}

impl Stream {
    /// The top 8 significant bits of a u16 image.
    pub(crate) fn to_8_bits(&self, src: &MatRef<impl Element>, bits: u32) -> Result<Mat> {
        self.produce(src.size(), src.pixel_type().with_depth(Depth::U8), |dst| {
            self.ops.top_bits(src.raw(), bits - 8, dst.raw_mut())
        })
    }
}
