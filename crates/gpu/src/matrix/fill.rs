//! The operations that repeat a pixel or follow a mask.

use gpumat_core::matrix::encode_border;
use gpumat_core::{Border, Margins, RawMat, Result};
use gpumat_kernels::matrix::{CopyMasked, Fill, FillMasked, Pad};

use crate::launch::{Binding, bind};
use crate::pieces::{PIECE_BYTES, Pieces};
use crate::pool::GpuBuffer;
use crate::stream::GpuStream;

/// A pixel as matrix/pattern.h reads it.
struct Pattern {
    short: [u32; 12],
    long: Option<GpuBuffer>,
    period: u32,
}

impl Pattern {
    fn new(stream: &GpuStream, pixel: &[u8]) -> Result<Self> {
        // One value in many channels needs no buffer.
        let repeats =
            |&bytes: &usize| pixel.chunks(bytes).all(|part| pixel.get(..bytes) == Some(part));
        let period = [1, 2, 4, 8].into_iter().find(repeats).unwrap_or(pixel.len());
        let (mut short, bytes) = ([0; 12], pixel.iter().copied().cycle());
        let long = if period + PIECE_BYTES > size_of_val(&short) {
            Some(stream.buffer_with(&bytes.take(period + PIECE_BYTES).collect::<Vec<_>>())?)
        } else {
            bytemuck::bytes_of_mut(&mut short).iter_mut().zip(bytes).for_each(|(to, it)| *to = it);
            None
        };
        Ok(Self { short, long, period: period as u32 })
    }

    /// A kernel needs some buffer even where it reads none.
    fn long_or<'a>(&'a self, unread: &'a RawMat) -> Binding<'a> {
        self.long.as_ref().map_or(bind(unread), GpuBuffer::bind)
    }
}

/// The parameter of matrix/mask.h.
fn owners(pixel_bytes: u32) -> [u32; 2] {
    let digit = |byte: u32| (byte / pixel_bytes.min(8)) << (4 * (byte % 8));
    [(0..8).map(digit).sum(), (8..16).map(digit).sum()]
}

pub(super) fn fill(
    stream: &GpuStream,
    pixel: &[u8],
    mask: Option<&RawMat>,
    dst: &RawMat,
) -> Result<()> {
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let value = Pattern::new(stream, pixel)?;
    let (pattern, long_pattern, period) = (value.short, value.long_or(dst), value.period);
    let (pixel_bytes, width, dst) = (pixel.len() as u32, dst.width() as u32, bind(dst));
    let Some(mask) = mask else {
        let kernel = Fill { long_pattern, dst, pattern, period, row_shift, row_bytes, height };
        return stream.launch_groups(kernel, groups);
    };
    let kernel = FillMasked {
        long_pattern,
        mask: bind(mask),
        dst,
        pattern,
        owners: owners(pixel_bytes),
        period,
        pixel_bytes,
        width,
        row_shift,
        row_bytes,
        height,
    };
    stream.launch_groups(kernel, groups)
}

pub(super) fn copy_masked(
    stream: &GpuStream,
    src: &RawMat,
    mask: &RawMat,
    dst: &RawMat,
) -> Result<()> {
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let (pixel_bytes, width) = (dst.pixel_type().bytes() as u32, dst.width() as u32);
    let (src, mask, dst, owners) = (bind(src), bind(mask), bind(dst), owners(pixel_bytes));
    let kernel =
        CopyMasked { src, mask, dst, owners, pixel_bytes, width, row_shift, row_bytes, height };
    stream.launch_groups(kernel, groups)
}

/// Every border mode but the constant as one formula. A padded column `x` has the position
/// `p = (x + first_position) % positions`, or `x` where `positions` is 0. It reads the source's column
/// `min(p, fold - p) - shift`, clamped.
struct Columns {
    first_position: u32,
    positions: u32,
    fold: u32,
    shift: u32,
}

impl Columns {
    fn new(border: &Border, left: u32, width: u32) -> Self {
        let (positions, fold) = match border {
            Border::Reflect => (2 * width, 2 * width - 1),
            Border::Reflect101 => (2 * width - 2, 2 * width - 2),
            Border::Wrap => (width, u32::MAX),
            Border::Replicate | Border::Constant(_) => (0, u32::MAX),
        };
        match left.checked_rem(positions) {
            Some(before) => Self { first_position: positions - before, positions, fold, shift: 0 },
            None => Self { first_position: 0, positions, fold, shift: left },
        }
    }
}

pub(super) fn pad(
    stream: &GpuStream,
    src: &RawMat,
    by: Margins,
    border: &Border,
    dst: &RawMat,
) -> Result<()> {
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let constant = Pattern::new(stream, &encode_border(border, src.pixel_type()))?;
    let Columns { first_position, positions, fold, shift } =
        Columns::new(border, by.left as u32, src.width() as u32);
    let kernel = Pad {
        src: bind(src),
        long_pattern: constant.long_or(src),
        dst: bind(dst),
        pattern: constant.short,
        period: constant.period,
        border: border.code(),
        pixel_bytes: src.pixel_type().bytes() as u32,
        left: by.left as u32,
        top: by.top as u32,
        first_position,
        positions,
        fold,
        shift,
        src_width: src.width() as u32,
        src_height: src.height() as u32,
        row_shift,
        row_bytes,
        height,
    };
    stream.launch_groups(kernel, groups)
}
