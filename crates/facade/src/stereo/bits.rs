use gpumat_core::{Element, HostMat};

/// The `significant_bits` to match an image with: those that its brightest u16 value fills, and at
/// least 8. Alpha does not count. For a pair, take the larger of the two.
pub fn significant_bits(image: &HostMat<impl Element>) -> u32 {
    let colors = if image.channels() < 3 { 1 } else { 3 };
    let pixels = image.values::<u16>().unwrap_or_default().chunks_exact(image.channels());
    let filled = pixels.flat_map(|pixel| &pixel[..colors]).fold(0, |filled, value| filled | value);
    (u16::BITS - filled.leading_zeros()).max(8)
}
