//! Kernels that convert colours.

/// The regions that one launch of [`NetworkInput`] takes.
pub const REGIONS_PER_LAUNCH: usize = 16;

type PerRegion = [u32; REGIONS_PER_LAUNCH];

crate::spec::kernels! {
    family color;

    /// Makes a piece of grey a thread.
    ToGray = to_gray {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [channels, value_bytes] in [[3, 1], [4, 1], [3, 2], [4, 2]],
        params: { weights: [u32; 3], row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Converts 8 pixels a thread. Only NV12 reads `chroma`.
    ConvertColor = convert_color {
        group: [32, 8],
        reads: [src, chroma],
        writes: [dst],
        constants: [src_bytes, is_yuv] in [[1, 0], [3, 0], [4, 0], [1, 1], [2, 1]],
        params: {
            width: u32, height: u32, decoding: u32, yuv: [i32; 6],
            swap: u32, makes_hsv: u32, dst_bytes: u32, grey_weights: [u32; 3],
        },
    }

    /// Makes 2 pixels of all three planes a thread. Each region has `groups_down` rows of groups.
    /// The arrays of three are for red, green and blue, and a content size is two halves.
    NetworkInput = network_input {
        group: [32, 8],
        reads: [src, chroma],
        writes: [dst],
        params: {
            width: u32, height: u32, groups_down: u32, value_bytes: u32,
            stride: u32, offsets: [u32; 3], chroma_shift: u32, decoding: u32, yuv: [i32; 6],
            planes: [u32; 3], gains: [f32; 3], biases: [f32; 3], bar_levels: [f32; 3],
            region_xs: PerRegion, region_ys: PerRegion,
            region_widths: PerRegion, region_heights: PerRegion, content_sizes: PerRegion,
        },
    }

    /// Takes up to `iterations` steps for one pixel a thread. `src` has an aligned word for each pixel.
    MeanShift = mean_shift {
        group: [32, 8],
        reads: [src],
        writes: [states, dst],
        params: {
            width: u32, height: u32, channels: u32, radius: u32, max_distance: u32,
            settled_change: u32, iterations: u32, resumes: u32, pauses: u32,
        },
    }

    /// Narrows 8 values of u16 a thread.
    TopBits = top_bits {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: { row_values: u32, height: u32, shift: u32 },
    }
}
