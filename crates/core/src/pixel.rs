use std::fmt;

use bytemuck::Pod;
use half::f16;
use num_complex::Complex;

use crate::{Error, Result};

/// The type of one channel value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is the Rust type of that name")]
pub enum Depth {
    U8,
    I8,
    U16,
    I16,
    I32,
    F16,
    F32,
    F64,
}

impl Depth {
    /// Every depth.
    pub const ALL: [Self; 8] =
        [Self::U8, Self::I8, Self::U16, Self::I16, Self::I32, Self::F16, Self::F32, Self::F64];

    /// The size of one value.
    pub const fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 | Self::F16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Whether it is f16, f32 or f64.
    pub const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    /// Its name in Rust.
    pub const fn name(self) -> &'static str {
        ["u8", "i8", "u16", "i16", "i32", "f16", "f32", "f64"][self as usize]
    }
}

impl fmt::Display for Depth {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A pixel's type as a run-time value. It prints as `u8c3`: the depth, then the channel count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PixelType {
    depth: Depth,
    channels: u16,
    complex: bool,
}

impl PixelType {
    /// The most channels that a pixel can have.
    pub const MAX_CHANNELS: usize = 512;

    /// Two f32 channels that are a real and an imaginary part.
    pub const COMPLEX: Self = Self { depth: Depth::F32, channels: 2, complex: true };

    /// The type with this depth and 1 to [`Self::MAX_CHANNELS`] interleaved channels.
    pub fn new(depth: Depth, channels: usize) -> Result<Self> {
        if !(1..=Self::MAX_CHANNELS).contains(&channels) {
            let expected = format_args!("from 1 to {}", Self::MAX_CHANNELS);
            return Err(Error::invalid("pixel type", "channels", channels, expected));
        }
        Ok(Self { depth, channels: channels as u16, complex: false })
    }

    /// The type with one channel of this depth.
    pub const fn single(depth: Depth) -> Self {
        Self { depth, channels: 1, complex: false }
    }

    /// The type with the same channel count and another depth.
    pub fn with_depth(self, depth: Depth) -> Self {
        Self { depth, channels: self.channels, complex: false }
    }

    /// The type of each channel.
    pub const fn depth(self) -> Depth {
        self.depth
    }

    /// The number of channels.
    pub const fn channels(self) -> usize {
        self.channels as usize
    }

    /// The size of one pixel.
    pub const fn bytes(self) -> usize {
        self.depth.bytes() * self.channels()
    }
}

impl fmt::Display for PixelType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.complex {
            return f.write_str("complex f32");
        }
        write!(f, "{}c{}", self.depth, self.channels)
    }
}

impl fmt::Debug for PixelType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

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
        PixelType { depth: T::DEPTH, channels: N as u16, complex: false }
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

/// Evaluates `$body` with `$scalar` naming the Rust type of a run-time [`Depth`].
#[macro_export]
macro_rules! with_scalar {
    ($depth:expr, $scalar:ident => $body:expr) => {
        $crate::with_scalar!(@arms $depth, $scalar, $body,
            U8 u8, I8 i8, U16 u16, I16 i16, I32 i32, F16 $crate::f16, F32 f32, F64 f64)
    };
    (@arms $depth:expr, $scalar:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $depth {
            $($crate::Depth::$variant => {
                type $scalar = $type;
                $body
            })*
        }
    };
}
