//! Kernels that count values in bins, and that read a bin's entry back.

crate::spec::kernels! {
    family histogram;

    /// Adds to the counts of any histogram, 4 pixels at a time.
    Histogram = histogram {
        group: [256, 1],
        reads: [first, second, first_table, second_table, mask],
        writes: [dst],
        params: {
            width: u32, height: u32, row_runs: u32, step: [u32; 2], masked: u32,
            value_bytes: [u32; 2], pixel_bytes: [u32; 2], bins: [u32; 2], strides: [u32; 2],
            lows: [f32; 2], slopes: [f32; 2],
        },
    }

    /// Counts an image of one u8 channel in up to 256 bins, 16 pixels at a time.
    HistogramBytes = histogram_bytes {
        group: [256, 1],
        reads: [src, table],
        writes: [tallies, dst],
        params: {
            width: u32, height: u32, row_runs: u32, step: [u32; 2],
            bins: u32, stride: u32, groups: u32, count_bits: u32,
        },
    }

    /// Makes 4 pixels a thread.
    BackProject = back_project {
        group: [64, 4],
        reads: [first, second, first_table, second_table, entries],
        writes: [dst],
        params: {
            width: u32, height: u32, float_entries: u32, scale: f32,
            value_bytes: [u32; 2], pixel_bytes: [u32; 2], bins: [u32; 2], strides: [u32; 2],
            lows: [f32; 2], slopes: [f32; 2],
        },
    }
}
