//! Pixels of many channels as the parts of kernels/matrix/parts.h. Where the planes are too many for
//! one launch, as few as can be go through scratch matrices.

use std::array;

use gpumat_core::{Mat, PixelType, RawMat, Result};
use gpumat_kernels::matrix::{MergeParts, SplitParts};

use crate::launch::bind;
use crate::pieces::PIECE_BYTES;
use crate::stream::GpuStream;

/// With the whole, they are as many buffers as a kernel can have.
const MAX_PARTS: usize = 7;
/// It leaves a group two pieces a thread.
const TILE_BYTES: usize = 8192 - 2 * MAX_PARTS * PIECE_BYTES;

pub(super) struct Parts<'a> {
    stream: &'a GpuStream,
    whole: &'a RawMat,
    planes: [&'a [&'a RawMat]; MAX_PARTS],
    /// For each part of several planes.
    scratch: Vec<Option<Mat>>,
}

macro_rules! launch {
    ($parts:ident, $kernel:ident) => {{
        let (whole, pixel_bytes) = ($parts.whole, $parts.whole.pixel_type().bytes());
        let [part_a, part_b, part_c, part_d, part_e, part_f, part_g] =
            array::from_fn(|index| bind($parts.part(index)));
        // A multiple of a piece's bytes starts aligned in every part.
        let most = TILE_BYTES / pixel_bytes;
        let tile_pixels = if most < PIECE_BYTES { most } else { most - most % PIECE_BYTES };
        let kernel = $kernel {
            part_a,
            part_b,
            part_c,
            part_d,
            part_e,
            part_f,
            part_g,
            whole: bind(whole),
            part_bytes: $parts.planes.map(|planes| (planes.len() * whole.depth().bytes()) as u32),
            pixel_bytes: pixel_bytes as u32,
            value_bytes: whole.depth().bytes() as u32,
            tile_pixels: tile_pixels as u32,
            width: whole.width() as u32,
        };
        $parts.stream.launch_groups(kernel, [whole.width().div_ceil(tile_pixels), whole.height()])
    }};
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        stream: &'a GpuStream,
        mut rest: &'a [&'a RawMat],
        whole: &'a RawMat,
    ) -> Result<Self> {
        let most = MAX_PARTS.pow((rest.len() - 1).ilog(MAX_PARTS));
        let planes: [_; MAX_PARTS] = array::from_fn(|index| {
            let count = rest.len().saturating_sub(MAX_PARTS - 1 - index).clamp(1, most);
            rest.split_off(..count).unwrap_or_default()
        });
        let scratch = planes.iter().map(|planes| match planes.len() {
            0 | 1 => Ok(None),
            count => {
                let pixel_type = PixelType::new(whole.depth(), count)?;
                stream.scratch_mat(whole.size(), pixel_type, 0).map(Some)
            }
        });
        Ok(Self { stream, whole, planes, scratch: scratch.collect::<Result<_>>()? })
    }

    /// Each scratch matrix, with the planes that it stands for.
    pub(super) fn scratch(&self) -> impl Iterator<Item = (&[&RawMat], &RawMat)> {
        let parts = self.planes.iter().zip(&self.scratch);
        parts.filter_map(|(&planes, scratch)| Some((planes, scratch.as_ref()?.raw())))
    }

    fn part(&self, index: usize) -> &RawMat {
        match &self.scratch[index] {
            Some(scratch) => scratch.raw(),
            // A kernel needs some buffer even for a part that it does not touch.
            None => self.planes[index].first().unwrap_or(&self.planes[0][0]),
        }
    }

    pub(super) fn merge(&self) -> Result<()> {
        launch!(self, MergeParts)
    }

    pub(super) fn split(&self) -> Result<()> {
        launch!(self, SplitParts)
    }
}
