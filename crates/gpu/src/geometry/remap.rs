use gpumat_core::geometry::{Coordinates, RemapParams, cubic_table};
use gpumat_core::{Depth, RawMat, Result};
use gpumat_kernels::geometry::{CompactMap, Remap, RemapBytes};

use super::sign_bit;
use crate::launch::{Binding, bind};
use crate::stream::GpuStream;
use crate::tables::TableKey;

/// The kind's number in kernels/geometry/map.h, and the rows of x and of y where there are any.
fn map_arguments(coordinates: Coordinates<'_>) -> (u32, Option<[Binding<'_>; 2]>) {
    match coordinates {
        Coordinates::Planes(x, y) => (0, Some([bind(x), bind(y)])),
        Coordinates::Pairs(points) => {
            (1, Some([bind(points), Binding { offset: points.offset() + 4, ..bind(points) }]))
        }
        Coordinates::Compact(points) => (2, Some([bind(points); 2])),
        Coordinates::Warp(warp) => (if warp.is_affine() { 3 } else { 4 }, None),
    }
}

pub(super) fn remap(
    stream: &GpuStream,
    src: &RawMat,
    coordinates: Coordinates<'_>,
    params: &RemapParams,
    dst: &mut RawMat,
) -> Result<()> {
    let (depth, channels, interpolation) = (src.depth(), src.channels(), params.interpolation);
    let (map_kind, maps) = map_arguments(coordinates);
    // A buffer that the kernel does not read still has to be bound.
    let [map_x, map_y] = maps.unwrap_or([bind(src); 2]);
    let (forms, scale) = match coordinates {
        Coordinates::Warp(warp) => (bytemuck::cast(warp.forms), warp.scale),
        _ => ([0; 18], 0.0),
    };
    let border_pixel = u128::from_le_bytes(params.border_pixel(depth));
    let bits = 8 * depth.bytes();
    let border_values =
        [0, 1, 2, 3].map(|channel| (border_pixel >> (bits * channel) & ((1 << bits) - 1)) as u32);
    macro_rules! kernel {
        ($name:ident { $($field:ident: $value:expr),* }) => {
            $name {
                src: bind(src),
                map_x,
                map_y,
                dst: bind(dst),
                border_values,
                forms,
                scale,
                map_kind,
                width: dst.width() as u32,
                height: dst.height() as u32,
                src_width: src.width() as i32,
                src_height: src.height() as i32,
                border: params.border.code(),
                channels: channels as u32,
                $($field: $value),*
            }
        };
    }

    let taps = interpolation.taps();
    let key = TableKey::new("cubic weights", [bits as u64]);
    let weights =
        (taps == 4 && !depth.is_float()).then(|| stream.table(key, || cubic_table(depth)));
    let weights = weights.transpose()?;
    let table = weights.as_ref().map_or(bind(src), |weights| weights.bind());
    let threads = |pixels: usize| [dst.width().div_ceil(pixels), dst.height()];
    if taps > 1 && can_read_words(src, taps) {
        return stream
            .launch(kernel!(RemapBytes { table: table, taps: taps as u32 }), threads(8 / taps));
    }
    let (value_bytes, sign) = (depth.bytes() as u32, sign_bit(depth));
    let kernel =
        kernel!(Remap { table: table, taps: taps as u32, value_bytes: value_bytes, sign: sign });
    stream.launch(kernel, threads(if taps == 4 { 1 } else { 2 }))
}

/// Whether it is a source for [`RemapBytes`].
fn can_read_words(src: &RawMat, taps: usize) -> bool {
    src.depth() == Depth::U8
        && [src.width(), src.height()].iter().all(|side| (taps..1 << 19).contains(side))
        && src.pitch().is_multiple_of(4)
        && u32::try_from(src.layout().span_bytes()).is_ok()
}

pub(super) fn compact_map(
    stream: &GpuStream,
    coordinates: Coordinates<'_>,
    dst: &mut RawMat,
) -> Result<()> {
    let (map_kind, maps) = map_arguments(coordinates);
    let [map_x, map_y] = maps.expect("only a map in memory is compacted");
    let (width, height) = (dst.width() as u32, dst.height() as u32);
    let kernel = CompactMap { map_x, map_y, dst: bind(dst), map_kind, width, height };
    stream.launch(kernel, [dst.width(), dst.height()])
}
