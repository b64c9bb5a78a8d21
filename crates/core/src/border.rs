use crate::{Check, Result};

/// What an operation reads outside a matrix. Each axis is treated by itself, at any distance, and a
/// view's parent is never read. The examples pad `a b c` by 4 on the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Border {
    /// `v v v v a b c`: a value for each of the first channels, rounded and saturated to the depth.
    /// With more than four channels, all four must be the same.
    Constant([f64; 4]),
    /// `a a a a a b c`: the nearest pixel.
    Replicate,
    /// `c c b a a b c`: mirrored, with the edge pixel twice.
    Reflect,
    /// `a b c b a b c`: mirrored about the edge pixel.
    Reflect101,
    /// `c a b c a b c`: the matrix repeats.
    Wrap,
}

impl Default for Border {
    fn default() -> Self {
        Self::constant(0.0)
    }
}

impl Border {
    /// The same value in every channel.
    pub const fn constant(value: f64) -> Self {
        Self::Constant([value; 4])
    }

    /// The index in `0..length` that `index` reads, or `None` for the constant or an empty axis.
    #[inline]
    #[doc(hidden)]
    pub fn locate(&self, index: i64, length: usize) -> Option<usize> {
        let length = i64::from(u32::try_from(length).ok().filter(|&length| length > 0)?);
        let mirrored = |period: i64, sum: i64| {
            let phase = index.rem_euclid(period);
            phase.min(sum - phase)
        };
        let inside = match self {
            _ if (0..length).contains(&index) => index,
            Self::Constant(_) => return None,
            Self::Replicate => index.clamp(0, length - 1),
            Self::Reflect => mirrored(2 * length, 2 * length - 1),
            Self::Reflect101 => mirrored((2 * length - 2).max(1), 2 * length - 2),
            Self::Wrap => index.rem_euclid(length),
        };
        Some(inside as usize)
    }

    /// The constant's value in a channel, before it is saturated. It is 0 for the other modes.
    #[inline]
    #[doc(hidden)]
    pub fn value(&self, channel: usize) -> f64 {
        if let Self::Constant(values) = self { values[channel % 4] } else { 0.0 }
    }

    /// Its number in kernels/prelude/border.h and border.wgsl.
    #[doc(hidden)]
    pub const fn code(&self) -> u32 {
        match self {
            Self::Constant(_) => 0,
            Self::Replicate => 1,
            Self::Reflect => 2,
            Self::Reflect101 => 3,
            Self::Wrap => 4,
        }
    }

    /// Checks that it has a value for each of this many channels.
    #[doc(hidden)]
    pub fn check(&self, check: Check<'_>, channels: usize) -> Result<()> {
        match self {
            Self::Constant(values)
                if channels > 4 && values.iter().any(|it| it.to_bits() != values[0].to_bits()) =>
            {
                let expected = format_args!("one value for all of {channels} channels");
                Err(check.invalid("border", format_args!("{values:?}"), expected))
            }
            _ => Ok(()),
        }
    }
}
