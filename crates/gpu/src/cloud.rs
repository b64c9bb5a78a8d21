//! Compaction: each group counts the points of its own run of pixels, and then packs them after
//! those of the groups before it.

use gpumat_core::cloud::CloudOps;
use gpumat_core::{RawMat, Result};
use gpumat_kernels::cloud::{CloudCount, CloudPack};

use crate::launch::bind;
use crate::stream::GpuStream;

const GROUP_THREADS: usize = 256;
/// It bounds the counts that each group adds up.
const MAX_GROUPS: usize = 2048;

impl CloudOps for GpuStream {
    fn compact_points(
        &self,
        points: &RawMat,
        colors: &RawMat,
        max_depth: f32,
        dst: &mut RawMat,
        count: &mut RawMat,
    ) -> Result<()> {
        let area = points.size().area();
        let rounds = area.div_ceil(GROUP_THREADS * MAX_GROUPS);
        let groups = area.div_ceil(GROUP_THREADS * rounds);
        let counts = self.buffer(4 * groups)?;
        let (width, area, rounds) = (points.width() as u32, area as u32, rounds as u32);
        let (points, counts, max_depth_bits) = (bind(points), counts.bind(), max_depth.to_bits());
        let counting = CloudCount { points, counts, width, area, rounds, max_depth_bits };
        self.launch_groups(counting, [groups, 1])?;
        let packing = CloudPack {
            points,
            colors: bind(colors),
            counts,
            dst: bind(dst),
            total: bind(count),
            width,
            area,
            rounds,
            max_depth_bits,
            channels: colors.channels() as u32,
        };
        self.launch_groups(packing, [groups, 1])
    }
}
