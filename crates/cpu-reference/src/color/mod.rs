mod convert;
mod grey;
mod mean_shift;
mod network;
mod pixels;
#[cfg(test)]
mod tests;

use gpumat_core::color::{
    ChannelOrder, ColorFormat, ColorOps, Decoding, Frame, GREY_WEIGHTS, InputMapping,
    MeanShiftParams, NetworkInput, Packing,
};
use gpumat_core::matrix::MatrixOps;
use gpumat_core::{Depth, RawMat, Result};

use self::convert::Converter;
use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};

impl ColorOps for CpuStream {
    fn to_gray(&self, src: &RawMat, order: ChannelOrder, dst: &mut RawMat) -> Result<()> {
        match (src.depth(), src.channels()) {
            (Depth::U8, stride) => {
                let (offsets, decoding) = (order.arrange([0, 1, 2]), Decoding::None);
                let packing = Packing {
                    pixels: src,
                    chroma: src,
                    chroma_top: 0,
                    chroma_shift: 0,
                    stride,
                    offsets,
                    decoding,
                };
                Converter::convert_all(self.simd, packing, ColorFormat::Gray, dst);
            }
            (_, 3) => grey::weigh::<3>(self.simd, src, order.arrange(GREY_WEIGHTS), dst),
            _ => grey::weigh::<4>(self.simd, src, order.arrange(GREY_WEIGHTS), dst),
        }
        Ok(())
    }

    fn convert_color(&self, src: &Frame<'_>, to: ColorFormat, dst: &mut RawMat) -> Result<()> {
        let packing = src.packing();
        let is_grey = (packing.stride, packing.decoding) == (1, Decoding::None);
        if is_grey && matches!(to, ColorFormat::Rgb | ColorFormat::Bgr) {
            return self.merge(&[packing.pixels; 3], dst);
        }
        Converter::convert_all(self.simd, packing, to, dst);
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
        RowsMut::<u8>::of(dst).par_rows(1, |y, row| {
            for (level, value) in row.iter_mut().zip(src.row(y)) {
                *level = (value >> shift).min(255) as u8;
            }
        });
        Ok(())
    }
}
