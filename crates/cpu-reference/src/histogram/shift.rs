//! For bins whose width is a power of two, the cell of a u16 is `(value - low) >> bits`.

use fearless_simd::Level;
use gpumat_core::histogram::Bins;

use crate::simd::dispatch_narrow;

#[derive(Clone, Copy)]
pub(super) struct Shift {
    low: u16,
    bits: u32,
}

impl Shift {
    /// The most values that are narrowed together.
    pub(super) const RUN: usize = 256;

    pub(super) fn of(Bins { count, low, high }: Bins) -> Option<Self> {
        let (start, width) = (low as u16, ((high - low) / count as f64) as u16);
        let end = usize::from(start) + count * usize::from(width);
        // Within these limits, a value below the range wraps to one above it.
        let is_exact = (low, high) == (f64::from(start), end as f64) && end <= 1 << 16;
        (is_exact && width.is_power_of_two()).then(|| Self { low: start, bits: width.ilog2() })
    }

    /// Sets each key to its value's cell, or to 255 if that is beyond a byte. Returns how many are.
    pub(super) fn narrow(self, simd: Level, values: &[u16], keys: &mut [u8; Self::RUN]) -> u16 {
        /// As arguments they are known not to overlap.
        #[inline(always)]
        fn each(Shift { low, bits }: Shift, values: &[u16], keys: &mut [u8]) -> u16 {
            let mut beyond = 0;
            for (key, value) in keys.iter_mut().zip(values) {
                let cell = value.wrapping_sub(low).wrapping_shr(bits);
                (*key, beyond) = (cell.min(255) as u8, beyond + u16::from(cell > 255));
            }
            beyond
        }
        dispatch_narrow!(simd, _simd => each(self, values, keys))
    }
}
