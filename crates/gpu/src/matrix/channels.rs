//! Merging and splitting. Up to four channels are rearranged in registers, and more in group memory.

use std::array;

use gpumat_core::{RawMat, Result};
use gpumat_kernels::matrix::{Merge, Split};

use super::parts::Parts;
use crate::launch::bind;
use crate::pieces::Pieces;
use crate::stream::GpuStream;

const MAX_PLANES: usize = 4;

pub(super) fn merge(stream: &GpuStream, planes: &[&RawMat], dst: &RawMat) -> Result<()> {
    let (value_bytes, channels) = (dst.depth().bytes() as u32, planes.len() as u32);
    if planes.len() > MAX_PLANES {
        let parts = Parts::new(stream, planes, dst)?;
        parts.scratch().try_for_each(|(planes, part)| merge(stream, planes, part))?;
        return parts.merge();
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

pub(super) fn split(stream: &GpuStream, src: &RawMat, planes: &[&RawMat]) -> Result<()> {
    if planes.len() > MAX_PLANES {
        let parts = Parts::new(stream, planes, src)?;
        parts.split()?;
        return parts.scratch().try_for_each(|(planes, part)| split(stream, part, planes));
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
