//! The speckle filter: union-find inside tiles, then across their edges.

use gpumat_core::{RawMat, Result, Size};
use gpumat_kernels::stereo::{SpeckleCount, SpeckleErase, SpeckleJoin, SpeckleLabel};

use crate::launch::bind;
use crate::stream::GpuStream;

const TILE: usize = 32;

pub(super) fn run(
    stream: &GpuStream,
    map: &mut RawMat,
    invalid: i16,
    max_size: u32,
    max_step: u32,
) -> Result<()> {
    let Size { width, height } = map.size();
    let (pixels, tiles) = ([width, height], [width.div_ceil(TILE), height.div_ceil(TILE)]);
    let (parents, sizes) = (stream.buffer(4 * width * height)?, stream.buffer(4 * width * height)?);
    let (map, parents, sizes) = (bind(map), parents.bind(), sizes.bind());
    let (width, height, invalid) = (width as u32, height as u32, i32::from(invalid));
    stream.launch_groups(
        SpeckleLabel { map, parents, sizes, width, height, invalid, max_step },
        tiles,
    )?;
    for flattens in [0, 1] {
        let join = SpeckleJoin {
            map,
            sizes,
            parents,
            width,
            height,
            invalid,
            max_step,
            max_size,
            flattens,
        };
        stream.launch_groups(join, tiles)?;
    }
    stream.launch(SpeckleCount { parents, sizes, width, height }, pixels)?;
    stream.launch(SpeckleErase { parents, sizes, map, width, height, invalid, max_size }, pixels)
}
