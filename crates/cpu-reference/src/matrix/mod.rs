mod channels;
mod convert;
mod fill;
mod flip;
mod lut;
mod masked;
mod pad;
#[cfg(test)]
mod tests;
mod transpose;

use std::ops::Range;

use gpumat_core::matrix::{Conversion, Flip, MatrixOps};
use gpumat_core::{Border, Margins, RawMat, Result};

use crate::cache::{CACHE_LINE, prefetch};
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

/// Evaluates `$body` with `$bytes` as a constant where it is a common size of a pixel, so that
/// copying one is a move and not a call.
macro_rules! with_common_size {
    ($bytes:ident => $body:expr) => {
        with_common_size!($bytes => $body; 1, 2, 3, 4, 6, 8, 12, 16, 24, 32)
    };
    ($bytes:ident => $body:expr; $($size:literal),*) => {
        match $bytes {
            $($size => {
                let $bytes = $size;
                $body
            })*
            _ => $body,
        }
    };
}
use with_common_size;

impl MatrixOps for CpuStream {
    fn fill(&self, pixel: &[u8], mask: Option<&RawMat>, dst: &mut RawMat) -> Result<()> {
        match mask {
            Some(mask) => masked::fill(self.simd, pixel, mask, dst),
            None => fill::fill(pixel, dst),
        }
        Ok(())
    }

    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        copy_rows(Rows::of(src), RowsMut::of(dst));
        Ok(())
    }

    fn copy_masked(&self, src: &RawMat, mask: &RawMat, dst: &mut RawMat) -> Result<()> {
        masked::copy(self.simd, src, mask, dst);
        Ok(())
    }

    fn convert(&self, src: &RawMat, conversion: Conversion, dst: &mut RawMat) -> Result<()> {
        convert::convert(self.simd, src, conversion, dst);
        Ok(())
    }

    fn merge(&self, planes: &[&RawMat], dst: &mut RawMat) -> Result<()> {
        channels::merge(self.simd, planes, dst);
        Ok(())
    }

    fn split(&self, src: &RawMat, planes: &mut [&mut RawMat]) -> Result<()> {
        channels::split(self.simd, src, planes);
        Ok(())
    }

    fn transpose(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        transpose::transpose(self.simd, src, dst);
        Ok(())
    }

    fn flip(&self, src: &RawMat, flip: Flip, dst: &mut RawMat) -> Result<()> {
        flip::flip(self.simd, src, flip, dst);
        Ok(())
    }

    fn look_up(&self, src: Option<&RawMat>, tables: &RawMat, dst: &mut RawMat) -> Result<()> {
        lut::look_up(self.simd, src, tables, dst);
        Ok(())
    }

    fn pad(&self, src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) -> Result<()> {
        pad::pad(src, by, border, dst);
        Ok(())
    }
}

pub(crate) fn copy_rows(src: Rows<'_, u8>, dst: RowsMut<'_, u8>) {
    dst.par_rows(1, |y, row| copy_row(src.row(y), row));
}

/// The system's copy is best for long rows. It starts a short one at both ends, which keeps the
/// processor from fetching ahead.
fn copy_row(src: &[u8], dst: &mut [u8]) {
    const LINE: usize = CACHE_LINE as usize;
    if !(8 * LINE..=32 * LINE).contains(&src.len()) {
        return dst.copy_from_slice(src);
    }
    for start in runs::<LINE>(0..src.len()) {
        let (from, to) = (&src[start..][..LINE], &mut dst[start..][..LINE]);
        prefetch(from, 16 * CACHE_LINE);
        prefetch(to, 16 * CACHE_LINE);
        to.copy_from_slice(from);
    }
}

/// Where runs of `N` start that cover a range of at least `N`. The last overlaps the one before.
#[inline(always)]
fn runs<const N: usize>(range: Range<usize>) -> impl Iterator<Item = usize> {
    let last = range.end - N;
    range.step_by(N).map(move |start| start.min(last))
}
