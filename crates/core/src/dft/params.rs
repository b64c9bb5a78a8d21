use std::fmt;

use crate::Size;

/// The longest side of a transform.
pub const MAX_DFT_LENGTH: usize = 1 << 26;

/// What a transform takes and gives. The *half spectrum* of W×H real values is the first W/2 + 1 of
/// its W columns, since the others mirror those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DftKind {
    /// Complex values to their spectrum.
    Forward,
    /// A spectrum to complex values.
    Inverse,
    /// Real values to their half spectrum.
    RealForward,
    /// A half spectrum to real values.
    RealInverse,
}

impl DftKind {
    /// Whether the exponent is positive.
    #[doc(hidden)]
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Inverse | Self::RealInverse)
    }

    /// Whether one side is real.
    #[doc(hidden)]
    pub fn is_real(self) -> bool {
        matches!(self, Self::RealForward | Self::RealInverse)
    }
}

/// What a transform's output is multiplied by. N is the number of values in one transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DftScaling {
    /// 1.
    None,
    /// 1/N.
    ByCount,
    /// 1/√N, which keeps the sum of squares.
    ByRootOfCount,
}

/// What computes a transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DftEngine {
    /// The `rustfft` and `realfft` crates, on the CPU.
    RustFft,
    /// NVIDIA's cuFFT, on CUDA where that library is installed.
    CuFft,
    /// clFFT, on OpenCL with the `clfft` feature, for sides with no prime factor over 13.
    ClFft,
    /// gpumat's own kernels, on every GPU.
    Kernels,
}

impl DftEngine {
    /// Every engine.
    pub const ALL: [Self; 4] = [Self::RustFft, Self::CuFft, Self::ClFft, Self::Kernels];

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        ["rustfft", "cufft", "clfft", "kernels"][self as usize]
    }

    /// What it takes to use it.
    pub(super) const fn needs(self) -> &'static str {
        match self {
            Self::RustFft => "the CPU",
            Self::CuFft => "a CUDA device, the cuFFT library, and a size that it takes",
            Self::ClFft => {
                "an OpenCL device, the `clfft` feature, and sides from 2 with no prime factor over 13"
            }
            Self::Kernels => "a GPU",
        }
    }
}

impl fmt::Display for DftEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The options of a transform. The defaults give NumPy's `fft2`, `ifft2`, `rfft2` and `irfft2`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DftParams {
    /// Makes each row a 1-D transform of its own.
    pub rows: bool,
    /// By default none forward, and 1/N inverse.
    pub scaling: Option<DftScaling>,
    /// Crops the input to this size, or pads it with zeros, at the right and bottom. From a half
    /// spectrum it is the size of the real output, and must match the input.
    pub size: Option<Size>,
    /// By default the vendor's library where it can do the transform, else gpumat's kernels.
    pub engine: Option<DftEngine>,
}

/// The least 2^a·3^b·5^c that is at least `length`, which every engine transforms quickly. If none
/// fits a `usize`, it is `length` itself.
///
/// ```
/// # use gpumat_core::dft::next_fast_length;
/// assert_eq!([1080, 1081, 1921].map(next_fast_length), [1080, 1125, 1944]);
/// ```
pub fn next_fast_length(length: usize) -> usize {
    let multiples = |first: usize, factor: usize| {
        std::iter::successors(Some(first), move |&it| {
            it.checked_mul(factor).filter(|_| it < length)
        })
    };
    let odd_parts = multiples(1, 5).flat_map(|fives| multiples(fives, 3));
    let doubled = |odd: usize| length.div_ceil(odd).checked_next_power_of_two()?.checked_mul(odd);
    odd_parts.filter_map(doubled).min().unwrap_or(length)
}
