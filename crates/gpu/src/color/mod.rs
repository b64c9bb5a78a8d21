mod frame;
mod mean_shift;

use gpumat_core::color::{
    ChannelOrder, ColorFormat, ColorOps, Frame, GREY_WEIGHTS, InputMapping, MeanShiftParams,
    NetworkInput,
};
use gpumat_core::{RawMat, Result};
use gpumat_kernels::color::{ToGray, TopBits};

use crate::launch::bind;
use crate::pieces::Pieces;
use crate::stream::GpuStream;

impl ColorOps for GpuStream {
    fn to_gray(&self, src: &RawMat, order: ChannelOrder, dst: &mut RawMat) -> Result<()> {
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let kernel = ToGray {
            src: bind(src),
            dst: bind(dst),
            channels: src.channels() as u32,
            value_bytes: src.depth().bytes() as u32,
            weights: order.arrange(GREY_WEIGHTS),
            row_shift,
            row_bytes,
            height,
        };
        self.launch_groups(kernel, groups)
    }

    fn convert_color(&self, src: &Frame<'_>, to: ColorFormat, dst: &mut RawMat) -> Result<()> {
        frame::convert(self, src, to, dst)
    }

    fn network_input(
        &self,
        src: &Frame<'_>,
        mappings: &[InputMapping],
        input: &NetworkInput,
        dst: &mut RawMat,
    ) -> Result<()> {
        frame::network_input(self, src, mappings, input, dst)
    }

    fn mean_shift(&self, src: &RawMat, params: &MeanShiftParams, dst: &mut RawMat) -> Result<()> {
        mean_shift::filter(self, src, params, dst)
    }

    fn top_bits(&self, src: &RawMat, shift: u32, dst: &mut RawMat) -> Result<()> {
        let (row_values, height) = (dst.layout().row_bytes(), dst.height());
        let (src, dst) = (bind(src), bind(dst));
        let kernel =
            TopBits { src, dst, row_values: row_values as u32, height: height as u32, shift };
        self.launch(kernel, [row_values.div_ceil(8), height])
    }
}
