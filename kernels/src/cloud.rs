//! Kernels that pack points into a cloud. A group takes `rounds` × 256 pixels in reading order.

crate::spec::kernels! {
    family cloud;

    /// Counts the points that each group keeps.
    CloudCount = cloud_count {
        group: [256, 1],
        reads: [points],
        writes: [counts],
        params: { width: u32, area: u32, rounds: u32, max_depth_bits: u32 },
    }

    /// Stores each group's points after those of the groups before it.
    CloudPack = cloud_pack {
        group: [256, 1],
        reads: [points, colors, counts],
        writes: [dst, total],
        params: { width: u32, area: u32, rounds: u32, max_depth_bits: u32, channels: u32 },
    }
}
