use gpumat_core::matrix::MatrixOps;
use gpumat_core::{RawMat, Result};
use gpumat_kernels::matrix::{Clear, CopyRows};

use crate::launch::bind;
use crate::stream::GpuStream;

impl MatrixOps for GpuStream {
    fn clear(&self, dst: &mut RawMat) -> Result<()> {
        let (row_bytes, height) = (dst.layout().row_bytes(), dst.height());
        let kernel = Clear { dst: bind(dst), row_bytes: row_bytes as u32, height: height as u32 };
        self.launch(kernel, [row_bytes.div_ceil(16), height])
    }

    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        let (row_bytes, height) = (dst.layout().row_bytes(), dst.height());
        let (src, dst) = (bind(src), bind(dst));
        let kernel = CopyRows { src, dst, row_bytes: row_bytes as u32, height: height as u32 };
        self.launch(kernel, [row_bytes.div_ceil(16), height])
    }
}
