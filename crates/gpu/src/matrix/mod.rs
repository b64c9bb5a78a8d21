mod channels;
mod convert;
mod fill;
mod parts;
mod rearrange;

use std::array;

use gpumat_core::matrix::{Conversion, Flip, MatrixOps};
use gpumat_core::{Border, Margins, RawMat, Result};
use gpumat_kernels::matrix::LookUp;
use smallvec::SmallVec;

use crate::launch::bind;
use crate::pieces::Pieces;
use crate::stream::GpuStream;

impl MatrixOps for GpuStream {
    fn fill(&self, pixel: &[u8], mask: Option<&RawMat>, dst: &mut RawMat) -> Result<()> {
        fill::fill(self, pixel, mask, dst)
    }

    fn copy(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        rearrange::copy_rows(self, src, false, dst)
    }

    fn copy_masked(&self, src: &RawMat, mask: &RawMat, dst: &mut RawMat) -> Result<()> {
        fill::copy_masked(self, src, mask, dst)
    }

    fn convert(&self, src: &RawMat, conversion: Conversion, dst: &mut RawMat) -> Result<()> {
        convert::convert(self, src, conversion, dst)
    }

    fn merge(&self, planes: &[&RawMat], dst: &mut RawMat) -> Result<()> {
        channels::merge(self, planes, dst)
    }

    fn split(&self, src: &RawMat, planes: &mut [&mut RawMat]) -> Result<()> {
        let planes: SmallVec<[&RawMat; 4]> = planes.iter().map(|plane| &**plane).collect();
        channels::split(self, src, &planes)
    }

    fn transpose(&self, src: &RawMat, dst: &mut RawMat) -> Result<()> {
        rearrange::transpose(self, src, dst)
    }

    fn flip(&self, src: &RawMat, flip: Flip, dst: &mut RawMat) -> Result<()> {
        rearrange::flip(self, src, flip, dst)
    }

    fn look_up(&self, src: Option<&RawMat>, tables: &RawMat, dst: &mut RawMat) -> Result<()> {
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let table_count = tables.height() as u32;
        let kernel = LookUp {
            src: bind(src.unwrap_or(dst)),
            tables: bind(tables),
            dst: bind(dst),
            cycle: bytemuck::cast::<[u8; 8], _>(array::from_fn(|i| (i as u32 % table_count) as u8)),
            table_count,
            row_shift,
            row_bytes,
            height,
        };
        self.launch_groups(kernel, groups)
    }

    fn pad(&self, src: &RawMat, by: Margins, border: &Border, dst: &mut RawMat) -> Result<()> {
        fill::pad(self, src, by, border, dst)
    }
}
