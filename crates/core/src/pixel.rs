//! The type of a pixel as a run-time value.

use std::fmt;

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
    ///
    /// # Errors
    /// If `channels` is outside that range.
    pub fn new(depth: Depth, channels: usize) -> Result<Self> {
        if !(1..=Self::MAX_CHANNELS).contains(&channels) {
            let expected = format_args!("from 1 to {}", Self::MAX_CHANNELS);
            return Err(Error::invalid("pixel type", "channels", channels, expected));
        }
        Ok(Self::interleaved(depth, channels as u16))
    }

    pub(crate) const fn interleaved(depth: Depth, channels: u16) -> Self {
        Self { depth, channels, complex: false }
    }

    /// The type with one channel of this depth.
    pub const fn single(depth: Depth) -> Self {
        Self::interleaved(depth, 1)
    }

    /// The type with the same channel count and another depth.
    pub fn with_depth(self, depth: Depth) -> Self {
        Self::interleaved(depth, self.channels)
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
