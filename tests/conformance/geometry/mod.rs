mod refusals;
mod remap;
mod resize;
mod warp;

use std::fmt::Display;

use gpumat::{Depth, HostMat, MatRef, Pixel, PixelType, Result, Size, Stream};
use gpumat_tests::oracle::geometry::Image;
use gpumat_tests::{Guarded, noise_of_type, stream};

/// Every type that the operations take.
fn pixel_types() -> impl Iterator<Item = PixelType> + Clone {
    let depths = [Depth::U8, Depth::U16, Depth::I16, Depth::F32].into_iter();
    depths.flat_map(|depth| (1..=4).map(move |channels| PixelType::new(depth, channels).unwrap()))
}

/// Random values, a quarter of them extreme. Floats lie between 1 and 2 from 0.
fn random_image(size: impl Into<Size>, pixel_type: PixelType, seed: u64) -> HostMat {
    let mut image: HostMat = noise_of_type(size, pixel_type, seed);
    for value in image.bytes_mut().chunks_mut(pixel_type.depth().bytes()) {
        match (pixel_type.depth(), value[0] % 8) {
            (Depth::F32, _) => (value[2], value[3]) = (value[2] | 0x80, value[3] & 0x80 | 0x3f),
            (Depth::I16, 0) => value.copy_from_slice(&i16::MIN.to_le_bytes()),
            (Depth::I16, 1) => value.copy_from_slice(&i16::MAX.to_le_bytes()),
            (_, 0) => value.fill(0),
            (_, 1) => value.fill(0xff),
            _ => {}
        }
    }
    image
}

/// Floats with a few NaNs and infinities.
fn spoiled_image(size: (usize, usize), channels: usize) -> HostMat {
    let mut image = random_image(size, PixelType::new(Depth::F32, channels).unwrap(), 7);
    let wild = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].into_iter().cycle();
    for (value, wild) in image.bytes_mut().chunks_mut(4).step_by(97).zip(wild) {
        value.copy_from_slice(&wild.to_le_bytes());
    }
    image
}

/// Runs an operation between guarded views at these offsets. Integers must equal `expected`, and
/// floats lie within 1e-5 of it and be finite where it is.
#[track_caller]
fn check_on_views(
    stream: &Stream,
    image: &HostMat,
    offsets: (usize, usize),
    expected: &Image,
    case: impl Display,
    operation: impl FnOnce(&MatRef, &mut MatRef) -> Result<()>,
) {
    let src = Guarded::holding(stream, image, offsets.0);
    let mut dst = Guarded::output(stream, expected.size, image.pixel_type(), offsets.1);
    operation(&src.view(), &mut dst.view_mut()).unwrap();
    let found = Image::of(&dst.finish(stream));
    for (index, (is, should_be)) in found.values.iter().zip(&expected.values).enumerate() {
        let (pixel, Size { width, .. }) = (index / found.channels, found.size);
        assert!(
            (is - should_be).abs() <= 1e-5 || !is.is_finite() && !should_be.is_finite(),
            "{case}, {image:?} to {}, offsets {offsets:?}: ({}, {}) has {is}, not {should_be}",
            found.size,
            pixel % width,
            pixel / width,
        );
    }
}

/// The pixels that an operation makes of a few others, in rows of `width`.
fn apply<P: Pixel>(
    pixels: &[P],
    width: usize,
    operation: impl FnOnce(&Stream, &MatRef<P>) -> Result<gpumat::Mat<P>>,
) -> Vec<P> {
    let stream = stream();
    let src = HostMat::from_pixels(pixels.to_vec(), (width, pixels.len() / width)).unwrap();
    let result = operation(&stream, &stream.upload(&src).unwrap()).unwrap();
    stream.download(&result).unwrap().into_pixels()
}
