mod channels;
mod convert;
mod fill;
mod flip;
mod lut;
mod masked;
mod pad;
mod regroup;
mod squares;
#[cfg(test)]
mod tests;
mod transpose;

use gpumat_core::matrix::{Conversion, Flip, MatrixOps};
use gpumat_core::{Border, Margins, RawMat, Result};

use crate::cache::{CACHE_LINE, prefetch};
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut, rows_to_join};
use crate::simd::runs;

impl MatrixOps for CpuStream {
    fn fill(&self, pixel: &[u8], mask: Option<&RawMat>, dst: &mut RawMat) -> Result<()> {
        match mask {
            Some(mask) => masked::fill(self, pixel, mask, dst),
            None => fill::fill(pixel, dst),
        }
        Ok(())
    }

    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let rows = rows_to_join([src, dst]);
        copy_rows(Rows::of(src).joined(rows), RowsMut::of(dst).joined(rows));
        Ok(())
    }

    fn copy_masked(&self, src: &RawMat, mask: &RawMat, dst: &mut RawMat) -> Result<()> {
        masked::copy(self, src, mask, dst);
        Ok(())
    }

    fn convert(&self, src: &RawMat, conversion: Conversion, dst: &mut RawMat) -> Result<()> {
        convert::convert(self.simd, src, conversion, dst);
        Ok(())
    }

    fn merge(&self, planes: &[&RawMat], dst: &mut RawMat) -> Result<()> {
        channels::merge(self, planes, dst);
        Ok(())
    }

    fn split(&self, src: &RawMat, planes: &mut [&mut RawMat]) -> Result<()> {
        channels::split(self, src, planes);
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
        pad::pad(self.simd, src, by, border, dst);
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
    for start in runs(0..src.len(), LINE) {
        let (from, to) = (&src[start..][..LINE], &mut dst[start..][..LINE]);
        prefetch(from, 16 * CACHE_LINE);
        prefetch(to, 16 * CACHE_LINE);
        to.copy_from_slice(from);
    }
}
