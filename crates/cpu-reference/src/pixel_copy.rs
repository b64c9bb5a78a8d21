//! Copies of single pixels, whose size is known only at run time.

/// Evaluates `$body` with `$copy(from, to)` as a copy of `$bytes` bytes that is a few moves, and not
/// a call.
macro_rules! with_pixel_copy {
    ($bytes:expr, $copy:ident => $body:expr) => {
        $crate::pixel_copy::with_pixel_copy!($bytes, $copy => $body; 1, 2, 4, 8, 16)
    };
    ($bytes:expr, $copy:ident => $body:expr; $($least:literal),*) => {
        match $bytes {
            $(bytes if ($least..=2 * $least).contains(&bytes) => {
                let $copy = |from: &[u8], to: &mut [u8]| {
                    $crate::pixel_copy::copy_ends::<$least>(&from[..bytes], &mut to[..bytes]);
                };
                $body
            })*
            bytes => {
                let $copy = |from: &[u8], to: &mut [u8]| to[..bytes].copy_from_slice(&from[..bytes]);
                $body
            }
        }
    };
}
pub(crate) use with_pixel_copy;

/// Copies `N` to `2 * N` bytes as the first `N` and the last `N`.
#[inline(always)]
pub(crate) fn copy_ends<const N: usize>(from: &[u8], to: &mut [u8]) {
    let last = from.len() - N;
    to[..N].copy_from_slice(&from[..N]);
    to[last..][..N].copy_from_slice(&from[last..]);
}
