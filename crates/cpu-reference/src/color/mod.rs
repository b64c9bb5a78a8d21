use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use gpumat_core::color::{ChannelOrder, ColorOps, GREY_SHIFT, GREY_WEIGHTS};
use gpumat_core::{Depth, RawMat, Result};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

impl ColorOps for CpuStream {
    fn to_grey(&self, src: &RawMat, order: ChannelOrder, dst: &mut RawMat) -> Result<()> {
        let weights = order.arrange(GREY_WEIGHTS);
        match (src.depth(), src.channels()) {
            (Depth::U8, 3) => to_grey::<u8, 3>(self.simd, src, weights, dst, |grey| grey as u8),
            (Depth::U8, _) => to_grey::<u8, 4>(self.simd, src, weights, dst, |grey| grey as u8),
            (_, 3) => to_grey::<u16, 3>(self.simd, src, weights, dst, |grey| grey as u16),
            _ => to_grey::<u16, 4>(self.simd, src, weights, dst, |grey| grey as u16),
        }
        Ok(())
    }

    fn top_bits(&self, src: &RawMat, shift: u32, dst: &mut RawMat) -> Result<()> {
        let src = Rows::<u16>::of(src);
        RowsMut::<u8>::of(dst).par_rows(|y, row| {
            for (level, value) in row.iter_mut().zip(src.row(y)) {
                *level = (value >> shift).min(255) as u8;
            }
        });
        Ok(())
    }
}

fn to_grey<T: Pod + Into<u32> + Send + Sync, const N: usize>(
    simd: Level,
    src: &RawMat,
    weights: [u32; 3],
    dst: &mut RawMat,
    narrow: impl Fn(u32) -> T + Sync,
) {
    let src = Rows::<[T; N]>::of(src);
    RowsMut::<T>::of(dst).par_rows(|y, row| {
        dispatch!(simd, _simd => {
            for (grey, pixel) in row.iter_mut().zip(src.row(y)) {
                let sum: u32 = (0..3).map(|channel| weights[channel] * pixel[channel].into()).sum();
                *grey = narrow((sum + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT);
            }
        });
    });
}
