use gpumat_core::matrix::MatrixOps;
use gpumat_core::{RawMat, Result};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

impl MatrixOps for CpuStream {
    fn clear(&self, dst: &mut RawMat) -> Result<()> {
        RowsMut::<u8>::of(dst).par_rows(|_, row| row.fill(0));
        Ok(())
    }

    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        copy_rows(Rows::of(src), RowsMut::of(dst));
        Ok(())
    }
}

pub(crate) fn copy_rows(src: Rows<'_, u8>, dst: RowsMut<'_, u8>) {
    dst.par_rows(|y, row| row.copy_from_slice(src.row(y)));
}
