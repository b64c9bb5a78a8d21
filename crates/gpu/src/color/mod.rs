use gpumat_core::color::{ChannelOrder, ColorOps, GREY_WEIGHTS};
use gpumat_core::{RawMat, Result};
use gpumat_kernels::color::{ToGrey, TopBits};

use crate::launch::bind;
use crate::pieces::Pieces;
use crate::stream::GpuStream;

impl ColorOps for GpuStream {
    fn to_grey(&self, src: &RawMat, order: ChannelOrder, dst: &mut RawMat) -> Result<()> {
        let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
        let kernel = ToGrey {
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

    fn top_bits(&self, src: &RawMat, shift: u32, dst: &mut RawMat) -> Result<()> {
        let (row_values, height) = (dst.layout().row_bytes(), dst.height());
        let (src, dst) = (bind(src), bind(dst));
        let kernel =
            TopBits { src, dst, row_values: row_values as u32, height: height as u32, shift };
        self.launch(kernel, [row_values.div_ceil(8), height])
    }
}
