use gpumat_core::matrix::Flip;
use gpumat_core::{RawMat, Result};
use gpumat_kernels::matrix::{CopyRows, Gather, Mirror, Transpose};

use crate::launch::{Binding, bind};
use crate::pieces::{GROUP_SHIFT, PIECE_BYTES, Pieces, ceil_log2, pieces_per_row};
use crate::stream::GpuStream;

pub(super) fn copy_rows(
    stream: &GpuStream,
    src: &RawMat,
    upside_down: bool,
    dst: &RawMat,
) -> Result<()> {
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let (src, dst, upside_down) = (bind(src), bind(dst), upside_down.into());
    stream.launch_groups(CopyRows { src, dst, upside_down, row_shift, row_bytes, height }, groups)
}

/// Reads the pixels of `dst` from `src`, this many bytes apart along its rows and its columns.
fn gather(
    stream: &GpuStream,
    src: Binding<'_>,
    [step_x, step_y]: [i32; 2],
    dst: &RawMat,
) -> Result<()> {
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let (pixel_bytes, dst) = (dst.pixel_type().bytes() as u32, bind(dst));
    let kernel = Gather { src, dst, step_x, step_y, pixel_bytes, row_shift, row_bytes, height };
    stream.launch_groups(kernel, groups)
}

pub(super) fn flip(stream: &GpuStream, src: &RawMat, flip: Flip, dst: &RawMat) -> Result<()> {
    if !flip.mirrors_columns() || src.is_empty() {
        return copy_rows(stream, src, true, dst);
    }
    let pixel_bytes = src.pixel_type().bytes();
    if pixel_bytes >= 4 {
        let (mut corner, mut step_y) = (bind(src), src.pitch() as i32);
        corner.offset += src.layout().row_bytes() - pixel_bytes;
        if flip.mirrors_rows() {
            corner.offset += (src.height() - 1) * src.pitch();
            step_y = -step_y;
        }
        return gather(stream, corner, [-(pixel_bytes as i32), step_y], dst);
    }
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let (pixel_bytes, upside_down) = (pixel_bytes as u32, flip.mirrors_rows().into());
    let (src, dst) = (bind(src), bind(dst));
    let kernel = Mirror { src, dst, pixel_bytes, upside_down, row_shift, row_bytes, height };
    stream.launch_groups(kernel, groups)
}

pub(super) fn transpose(stream: &GpuStream, src: &RawMat, dst: &RawMat) -> Result<()> {
    /// A larger pixel uses up the memory that is fetched for it with no help from a tile.
    const MAX_TILED_BYTES: usize = 32;
    /// Wider tiles would have more lines than the kernel has room for.
    const MAX_ROW_SHIFT: u32 = 5;
    const TILE_SHIFT: u32 = GROUP_SHIFT + 1;

    let pixel_bytes = src.pixel_type().bytes();
    if pixel_bytes > MAX_TILED_BYTES || src.is_empty() {
        return gather(stream, bind(src), [src.pitch() as i32, pixel_bytes as i32], dst);
    }
    // The tile is about square in pixels, unless the matrix is too flat or too narrow for that.
    let square = 2 + ceil_log2(pixel_bytes) / 2;
    let for_few_rows = TILE_SHIFT.saturating_sub(ceil_log2(dst.height()));
    let per_row = pieces_per_row(dst);
    let row_shift = square.max(for_few_rows).min(MAX_ROW_SHIFT).min(ceil_log2(per_row));
    let tile_rows = 1 << (TILE_SHIFT - row_shift);
    let line_pieces = (dst.height().min(tile_rows) * pixel_bytes).div_ceil(PIECE_BYTES) as u32;
    let pieces = Pieces::shaped(per_row, row_shift, tile_rows, dst);
    let pixel_bytes = pixel_bytes as u32;
    let kernel = Transpose {
        src: bind(src),
        dst: bind(dst),
        known_bytes: if matches!(pixel_bytes, 1 | 4) { pixel_bytes } else { 0 },
        pixel_bytes,
        line_pieces,
        per_line_piece: (1_u32 << 20).div_ceil(line_pieces),
        row_shift,
        row_bytes: pieces.row_bytes,
        height: pieces.height,
    };
    stream.launch_groups(kernel, pieces.groups)
}
