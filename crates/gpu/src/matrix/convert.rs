use gpumat_core::matrix::Conversion;
use gpumat_core::{Depth, RawMat, Result};
use gpumat_kernels::matrix::{Convert, ConvertF64};

use crate::launch::bind;
use crate::pieces::{PIECE_BYTES, Pieces};
use crate::stream::GpuStream;

/// A depth as matrix/depth.h knows it: its size and its kind.
fn describe(depth: Depth) -> (u32, u32) {
    let kind = match depth {
        Depth::U8 | Depth::U16 => 0,
        Depth::I8 | Depth::I16 | Depth::I32 => 1,
        Depth::F16 | Depth::F32 | Depth::F64 => 2,
    };
    (depth.bytes() as u32, kind)
}

pub(super) fn convert(
    stream: &GpuStream,
    src: &RawMat,
    Conversion { scale, offset, in_f64 }: Conversion,
    dst: &RawMat,
) -> Result<()> {
    let ((src_bytes, src_kind), (dst_bytes, dst_kind)) =
        (describe(src.depth()), describe(dst.depth()));
    if in_f64 {
        let row_values = dst.width() * dst.channels();
        let thread_values = (PIECE_BYTES / dst.depth().bytes()).min(4);
        let pieces = Pieces::with_threads(row_values.div_ceil(thread_values), dst);
        let kernel = ConvertF64 {
            src: bind(src),
            dst: bind(dst),
            thread_values: thread_values as u32,
            scale: bytemuck::cast(scale),
            offset: bytemuck::cast(offset),
            src_bytes,
            src_kind,
            dst_bytes,
            dst_kind,
            row_shift: pieces.row_shift,
            row_values: row_values as u32,
            height: pieces.height,
        };
        return stream.launch_groups(kernel, pieces.groups);
    }
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let kernel = Convert {
        src: bind(src),
        dst: bind(dst),
        dst_bytes,
        src_bytes,
        src_kind,
        dst_kind,
        scale: scale as f32,
        offset: offset as f32,
        row_shift,
        row_bytes,
        height,
    };
    stream.launch_groups(kernel, groups)
}
