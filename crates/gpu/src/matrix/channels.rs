//! Up to four channels take one launch. More take a launch each.

use std::array;

use gpumat_core::{RawMat, Result};
use gpumat_kernels::matrix::{InsertChannel, Merge, Split};

use super::rearrange::gather;
use crate::launch::{Binding, bind};
use crate::pieces::Pieces;
use crate::stream::GpuStream;

const MAX_PLANES: usize = 4;

/// The rows of `mat`, from a channel of its first pixel on.
fn bind_channel(mat: &RawMat, channel: usize) -> Binding<'_> {
    let mut binding = bind(mat);
    binding.offset += channel * mat.depth().bytes();
    binding
}

pub(super) fn merge(stream: &GpuStream, planes: &[&RawMat], dst: &RawMat) -> Result<()> {
    let (value_bytes, channels) = (dst.depth().bytes() as u32, planes.len() as u32);
    if planes.len() > MAX_PLANES {
        let Pieces { groups, row_shift, height, .. } = Pieces::with_threads(dst.width(), dst);
        let (pixel_bytes, width) = (value_bytes * channels, dst.width() as u32);
        return planes.iter().enumerate().try_for_each(|(channel, plane)| {
            let (src, dst) = (bind(plane), bind_channel(dst, channel));
            let kernel =
                InsertChannel { src, dst, value_bytes, pixel_bytes, row_shift, width, height };
            stream.launch_groups(kernel, groups)
        });
    }
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(dst);
    let [first, second, third, fourth] = array::from_fn(|i| bind(planes[i % planes.len()]));
    let dst = bind(dst);
    stream.launch_groups(
        Merge {
            first,
            second,
            third,
            fourth,
            dst,
            channels,
            value_bytes,
            row_shift,
            row_bytes,
            height,
        },
        groups,
    )
}

pub(super) fn split(stream: &GpuStream, src: &RawMat, planes: &[&mut RawMat]) -> Result<()> {
    if planes.len() > MAX_PLANES {
        let steps = [src.pixel_type().bytes(), src.pitch()].map(|step| step as i32);
        let mut planes = planes.iter().enumerate();
        return planes
            .try_for_each(|(at, plane)| gather(stream, bind_channel(src, at), steps, plane));
    }
    let Pieces { groups, row_shift, row_bytes, height } = Pieces::of(planes[0]);
    let [first, second, third, fourth] = array::from_fn(|i| bind(planes[i % planes.len()]));
    let (value_bytes, channels, src) = (src.depth().bytes() as u32, planes.len() as u32, bind(src));
    stream.launch_groups(
        Split {
            src,
            first,
            second,
            third,
            fourth,
            channels,
            value_bytes,
            row_shift,
            row_bytes,
            height,
        },
        groups,
    )
}
