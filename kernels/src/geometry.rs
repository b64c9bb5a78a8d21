//! Kernels that resize and remap.
//!
//! A *unit* is what a thread handles at once: a whole pixel of u8, or one value of a wider depth.
//! The 32 threads of a group's row share `32 * units` consecutive ones.

crate::spec::kernels! {
    family geometry;

    /// Copies 4 units of each of `runs` source rows a thread.
    ResizeNearest = resize_nearest {
        group: [32, 8],
        reads: [src, table],
        writes: [dst],
        constants: [unit_bytes, runs] in [[1, 2], [2, 2], [3, 1], [4, 2]],
        params: { width: u32, run_entries: u32 },
    }

    /// Blends `taps` × `taps` inputs for `units` units in each of `rows` rows a thread.
    Resize = resize {
        group: [32, 4],
        reads: [src, table],
        writes: [dst],
        constants: [method, value_bytes, pixel_bytes, taps, units] in [
            [0, 1, 1, 2, 4], [0, 1, 2, 2, 2], [0, 1, 3, 2, 2], [0, 1, 4, 2, 2], [0, 2, 0, 2, 2], [0, 4, 0, 2, 2],
            [0, 1, 1, 4, 2], [0, 1, 2, 4, 2], [0, 1, 3, 4, 2], [0, 1, 4, 4, 2], [0, 2, 0, 4, 2], [0, 4, 0, 4, 2],
            [0, 4, 4, 4, 1], [1, 1, 3, 4, 2], [1, 4, 4, 4, 1],
            [2, 1, 1, 2, 4], [2, 1, 2, 2, 4], [2, 1, 3, 2, 4], [2, 1, 4, 2, 4], [2, 2, 0, 2, 4], [2, 4, 0, 2, 4],
            [2, 1, 1, 4, 4], [2, 1, 2, 4, 2], [2, 1, 3, 4, 2], [2, 1, 4, 4, 2], [2, 2, 0, 4, 4], [2, 4, 0, 4, 2],
            [2, 4, 4, 4, 2],
        ],
        params: {
            width: u32, height: u32, rows: u32, row_entries: u32, last_row: i32, tap_bytes: u32,
            sign: u32, first_axis: [i32; 4],
            is_coarse: u32, least: i32, most: i32, divisor: u32,
            reciprocal: u32, reciprocal_shift: u32, inverse: f32,
        },
    }

    /// Blends `windows` times 4 columns and any number of rows, for a unit in each of `rows` rows a thread.
    ResizeTaps = resize_taps {
        group: [32, 4],
        reads: [src, table],
        writes: [dst],
        constants: [value_bytes, pixel_bytes] in [[1, 1], [1, 2], [1, 3], [1, 4], [2, 0], [4, 0]],
        params: {
            width: u32, height: u32, rows: u32, windows: u32, band_entries: u32, band_words: u32,
            tap_bytes: u32, sign: u32, first_axis: [i32; 4],
            is_wide: u32, least: i32, most: i32, divisor: u32, inverse: f32,
        },
    }

    /// Blends any number of inputs along one axis, for 4 values a thread.
    ResizeAxis = resize_axis {
        group: [32, 8],
        reads: [src, table],
        writes: [dst],
        constants: [src_bytes] in [[1], [2], [4], [8]],
        params: {
            width: u32, height: u32, channels: u32, is_vertical: u32, taps: u32,
            dst_bytes: u32, sign: u32, divisor: [u32; 2], divisor_shift: u32,
        },
    }

    /// Samples 2 pixels a thread, or 1 with 4 taps.
    Remap = remap {
        group: [32, 8],
        reads: [src, map_x, map_y, table],
        writes: [dst],
        constants: [value_bytes, taps] in [
            [1, 1], [1, 2], [1, 4], [2, 1], [2, 2], [2, 4], [4, 1], [4, 2], [4, 4],
        ],
        params: {
            border_values: [u32; 4], forms: [u32; 18], scale: f32, map_kind: u32,
            width: u32, height: u32, src_width: i32, src_height: i32, border: u32,
            channels: u32, sign: u32,
        },
    }

    /// [`Remap`] for u8, which reads words and samples `8 / taps` pixels a thread.
    RemapBytes = remap_bytes {
        group: [32, 4],
        reads: [src, map_x, map_y, table],
        writes: [dst],
        constants: [channels, taps] in [[1, 2], [2, 2], [3, 2], [4, 2], [1, 4], [2, 4], [3, 4], [4, 4]],
        params: {
            border_values: [u32; 4], forms: [u32; 18], scale: f32, map_kind: u32,
            width: u32, height: u32, src_width: i32, src_height: i32, border: u32,
        },
    }

    /// Packs one point a thread.
    CompactMap = compact_map {
        group: [32, 8],
        reads: [map_x, map_y],
        writes: [dst],
        params: { map_kind: u32, width: u32, height: u32 },
    }
}
