mod convert;
mod mean_shift;
mod network;
mod pixels;
#[cfg(test)]
mod tests;

use bytemuck::Pod;
use fearless_simd::{Level, dispatch};
use gpumat_core::color::{
    ChannelOrder, ColorFormat, ColorOps, Frame, GREY_SHIFT, GREY_WEIGHTS, InputMapping,
    MeanShiftParams, NetworkInput,
};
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

    fn convert_color(&self, src: &Frame<'_>, to: ColorFormat, dst: &mut RawMat) -> Result<()> {
        let converter = convert::Converter::new(self.simd, src, to);
        RowsMut::<u8>::of(dst).par_rows(|y, row| converter.convert(0, y, row));
        Ok(())
    }

    fn network_input(
        &self,
        src: &Frame<'_>,
        mappings: &[InputMapping],
        input: &NetworkInput,
        dst: &mut RawMat,
    ) -> Result<()> {
        network::prepare(self.simd, src, mappings, input, dst);
        Ok(())
    }

    fn mean_shift(&self, src: &RawMat, params: &MeanShiftParams, dst: &mut RawMat) -> Result<()> {
        mean_shift::filter(self.simd, src, params, dst);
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
