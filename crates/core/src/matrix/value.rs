use bytemuck::{bytes_of, cast_slice};
use smallvec::SmallVec;

use crate::{Border, Check, Pixel, PixelType, Result, Scalar, with_scalar};

/// The bytes of one pixel. Up to four channels need no allocation.
pub type PixelBytes = SmallVec<[u8; 32]>;

/// What a matrix is filled with: one number for all channels, such as `7` or `0.5`, or an array or
/// slice with one for each. They are rounded and saturated to the matrix's depth.
pub trait PixelValue {
    /// The type of the numbers.
    type Number: Scalar;

    /// The numbers.
    fn numbers(&self) -> &[Self::Number];
}

impl<P: Pixel> PixelValue for P {
    type Number = P::Scalar;

    fn numbers(&self) -> &[P::Scalar] {
        cast_slice(std::slice::from_ref(self))
    }
}

impl<S: Scalar> PixelValue for &[S] {
    type Number = S;

    fn numbers(&self) -> &[S] {
        self
    }
}

/// The pixel of this type that is nearest to `value`.
pub fn encode_pixel(
    check: Check<'_>,
    value: impl PixelValue,
    pixel_type: PixelType,
) -> Result<PixelBytes> {
    match value.numbers() {
        [all] => Ok(encode(pixel_type, &|_| all.to_f64())),
        each if each.len() == pixel_type.channels() => {
            Ok(encode(pixel_type, &|channel| each[channel].to_f64()))
        }
        other => Err(check.invalid(
            "value",
            format_args!("{} numbers", other.len()),
            format_args!("one number, or one for each channel of {pixel_type}"),
        )),
    }
}

/// The pixel of this type that a constant border reads.
pub fn encode_border(border: &Border, pixel_type: PixelType) -> PixelBytes {
    encode(pixel_type, &|channel| border.value(channel))
}

fn encode(pixel_type: PixelType, number: &dyn Fn(usize) -> f64) -> PixelBytes {
    let mut bytes = PixelBytes::new();
    for number in (0..pixel_type.channels()).map(number) {
        with_scalar!(pixel_type.depth(), S => bytes.extend_from_slice(bytes_of(&S::saturate(number))));
    }
    bytes
}
