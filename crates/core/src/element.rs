//! The Rust types that a matrix can hold.

use bytemuck::Pod;
use half::f16;
use num_complex::Complex;

use crate::{Depth, Error, PixelType, Result};

mod sealed {
    pub trait Sealed {}
}

/// What a matrix holds: a [`Pixel`] type, or [`Dyn`] for one that is known only at run time.
pub trait Element: sealed::Sealed + Copy + Send + Sync + 'static {
    /// The type, where it is known at compile time.
    const STATIC_TYPE: Option<PixelType>;
    /// One channel of the same depth.
    type Single: Element;
    /// `N` channels of the same depth.
    type WithChannels<const N: usize>: Element;
    /// The same channel count in another depth.
    type WithDepth<S: Scalar>: Element;
}

/// A pixel type known at compile time: a [`Scalar`], an array of one, or `Complex<f32>`.
pub trait Pixel: Element + Pod {
    /// The same type as a value.
    const TYPE: PixelType;
    /// The type of each channel.
    type Scalar: Scalar;
}

/// The type of one channel value, and of a pixel with one channel.
pub trait Scalar: Pixel {
    /// The same type as a value.
    const DEPTH: Depth;

    /// The nearest value: halves round to even, integers saturate and take NaN as 0.
    fn saturate(value: f64) -> Self;

    /// The same number as an f64, which holds every depth exactly.
    fn to_f64(self) -> f64;
}

/// Marks a matrix whose pixel type is known only at run time, such as one read from a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dyn {}

impl sealed::Sealed for Dyn {}

impl Element for Dyn {
    const STATIC_TYPE: Option<PixelType> = None;
    type Single = Self;
    type WithChannels<const N: usize> = Self;
    type WithDepth<S: Scalar> = Self;
}

macro_rules! scalars {
    ($($scalar:ty: $depth:ident, $saturate:expr;)*) => {$(
        impl sealed::Sealed for $scalar {}

        impl Element for $scalar {
            const STATIC_TYPE: Option<PixelType> = Some(Self::TYPE);
            type Single = Self;
            type WithChannels<const N: usize> = [Self; N];
            type WithDepth<S: Scalar> = S;
        }

        impl Pixel for $scalar {
            const TYPE: PixelType = PixelType::single(Depth::$depth);
            type Scalar = Self;
        }

        impl Scalar for $scalar {
            const DEPTH: Depth = Depth::$depth;

            #[inline]
            fn saturate(value: f64) -> Self {
                let saturate: fn(f64) -> Self = $saturate;
                saturate(value)
            }

            #[inline]
            fn to_f64(self) -> f64 {
                self.into()
            }
        }
    )*};
}

scalars! {
    u8: U8, |value| value.round_ties_even() as u8;
    i8: I8, |value| value.round_ties_even() as i8;
    u16: U16, |value| value.round_ties_even() as u16;
    i16: I16, |value| value.round_ties_even() as i16;
    i32: I32, |value| value.round_ties_even() as i32;
    f16: F16, nearest_f16;
    f32: F32, |value| value as f32;
    f64: F64, |value| value;
}

/// `f16::from_f64` goes through f32 on some CPUs and so rounds twice. Rounding the first step to
/// odd makes the second one exact.
#[inline]
fn nearest_f16(value: f64) -> f16 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return f16::from_f32(nearest);
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f16::from_f32(f32::from_bits(toward_zero | 1))
}

impl<T: Scalar, const N: usize> sealed::Sealed for [T; N] {}

impl<T: Scalar, const N: usize> Element for [T; N] {
    const STATIC_TYPE: Option<PixelType> = Some(Self::TYPE);
    type Single = T;
    type WithChannels<const M: usize> = [T; M];
    type WithDepth<S: Scalar> = [S; N];
}

impl<T: Scalar, const N: usize> Pixel for [T; N] {
    const TYPE: PixelType = {
        assert!(N >= 1 && N <= PixelType::MAX_CHANNELS, "a pixel has 1 to 512 channels");
        PixelType::interleaved(T::DEPTH, N as u16)
    };
    type Scalar = T;
}

impl sealed::Sealed for Complex<f32> {}

impl Element for Complex<f32> {
    const STATIC_TYPE: Option<PixelType> = Some(PixelType::COMPLEX);
    type Single = f32;
    type WithChannels<const N: usize> = [f32; N];
    type WithDepth<S: Scalar> = [S; 2];
}

impl Pixel for Complex<f32> {
    const TYPE: PixelType = PixelType::COMPLEX;
    type Scalar = f32;
}

/// Refuses to label a matrix of type `found` as holding `P`, unless it does.
pub(crate) fn check_element<P: Element>(operation: &'static str, found: PixelType) -> Result<()> {
    match P::STATIC_TYPE {
        Some(expected) if expected != found => {
            let expected = expected.to_string();
            Err(Error::TypeMismatch { operation, argument: "the matrix", found, expected })
        }
        _ => Ok(()),
    }
}
