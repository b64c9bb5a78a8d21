//! The kernels that read a frame of any format.

use gpumat_core::color::{
    ColorFormat, Decoding, Frame, GREY_WEIGHTS, InputMapping, NetworkInput, Packing,
};
use gpumat_core::{RawMat, Result, Size};
use gpumat_kernels::color::{self as kernels, ConvertColor, REGIONS_PER_LAUNCH};

use crate::launch::{Binding, bind};
use crate::stream::GpuStream;

fn bind_chroma<'a>(packing: &Packing<'a>) -> Binding<'a> {
    let rows = bind(packing.chroma);
    Binding { offset: rows.offset + packing.chroma_top * rows.pitch, ..rows }
}

/// Its number in color/pixel.h, and the coefficients for YUV.
fn decoding_params(decoding: Decoding) -> (u32, [i32; 6]) {
    match decoding {
        Decoding::None => (0, [0; 6]),
        Decoding::Hsv => (1, [0; 6]),
        Decoding::Yuv(encoding) => (2, encoding.coefficients()),
    }
}

pub(super) fn convert(
    stream: &GpuStream,
    src: &Frame<'_>,
    to: ColorFormat,
    dst: &RawMat,
) -> Result<()> {
    let (packing, Size { width, height }) = (src.packing(), src.size());
    let (decoding, yuv) = decoding_params(packing.decoding);
    let kernel = ConvertColor {
        src: bind(packing.pixels),
        chroma: bind_chroma(&packing),
        dst: bind(dst),
        src_bytes: packing.stride as u32,
        is_yuv: src.format().is_none().into(),
        width: width as u32,
        height: height as u32,
        decoding,
        yuv,
        swap: (src.format().map(ColorFormat::order).unwrap_or_default() != to.order()).into(),
        makes_hsv: (to == ColorFormat::Hsv).into(),
        dst_bytes: dst.channels() as u32,
        grey_weights: GREY_WEIGHTS,
    };
    stream.launch(kernel, [width.div_ceil(8), height])
}

/// The regions travel as parameters. They change with each frame, and an upload would wait.
pub(super) fn network_input(
    stream: &GpuStream,
    src: &Frame<'_>,
    mappings: &[InputMapping],
    input: &NetworkInput,
    dst: &RawMat,
) -> Result<()> {
    let (packing, Size { width, height }, dst_rows) = (src.packing(), input.size, bind(dst));
    let (decoding, yuv) = decoding_params(packing.decoding);
    let [group_width, group_height] = kernels::NetworkInput::SPEC.group.map(|side| side as usize);
    let groups_down = height.div_ceil(group_height);
    let normalization = input.order.arrange(input.normalization());
    for (launch, mappings) in mappings.chunks(REGIONS_PER_LAUNCH).enumerate() {
        let each = |field: fn(&InputMapping) -> usize| {
            std::array::from_fn(|index| mappings.get(index).map_or(0, field) as u32)
        };
        let first_row = launch * REGIONS_PER_LAUNCH * 3 * height;
        let kernel = kernels::NetworkInput {
            src: bind(packing.pixels),
            chroma: bind_chroma(&packing),
            dst: Binding { offset: dst_rows.offset + first_row * dst_rows.pitch, ..dst_rows },
            width: width as u32,
            height: height as u32,
            groups_down: groups_down as u32,
            value_bytes: dst.depth().bytes() as u32,
            stride: packing.stride as u32,
            offsets: packing.offsets.map(|offset| offset as u32),
            chroma_shift: packing.chroma_shift,
            decoding,
            yuv,
            planes: input.order.arrange([0, 1, 2]),
            gains: normalization.map(|[gain, _]| gain),
            biases: normalization.map(|[_, bias]| bias),
            bar_levels: input.order.arrange(input.padding).map(f32::from),
            region_xs: each(|it| it.source.x),
            region_ys: each(|it| it.source.y),
            region_widths: each(|it| it.source.width),
            region_heights: each(|it| it.source.height),
            content_sizes: each(|it| it.content.width | it.content.height << 16),
        };
        let groups = [width.div_ceil(2 * group_width), groups_down * mappings.len()];
        stream.launch_groups(kernel, groups)?;
    }
    Ok(())
}
