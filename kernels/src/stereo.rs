//! Kernels that match stereo pairs and work on disparity maps.

/// The labels per lane, from the fewest up, and whether the additions of two paths need 16 bits.
pub const PATH_VARIANTS: [[u32; 2]; 12] = [
    [1, 0],
    [2, 0],
    [3, 0],
    [4, 0],
    [6, 0],
    [8, 0],
    [12, 0],
    [16, 0],
    [2, 1],
    [4, 1],
    [8, 1],
    [16, 1],
];

crate::spec::kernels! {
    family stereo;

    /// Computes both images' census codes for the rows of one slab.
    SgmCodes = sgm_codes {
        group: [64, 4],
        reads: [left, right],
        writes: [left_codes, right_codes],
        constants: [value_bytes] in [[1], [2]],
        params: {
            shape: [u32; 6], level_shift: u32,
            right_start: i32, right_width: u32, copies: u32,
        },
    }

    /// Runs the paths of all axes through one slab, on their way to the middle.
    SgmInward = sgm_inward {
        group: [32, 4],
        reads: [left, left_codes, right_codes],
        writes: [volumes, row_ends, column_ends],
        constants: [labels, wide] in PATH_VARIANTS,
        newer_architectures: [80, 90],
        params: { shape: [u32; 6], matching: [i32; 6], axes: u32 },
    }

    /// Runs the vertical and diagonal paths through one slab, on their way out.
    SgmColumns = sgm_columns {
        group: [32, 4],
        reads: [left, left_codes, right_codes],
        writes: [volumes, column_ends],
        constants: [labels, wide] in PATH_VARIANTS,
        newer_architectures: [80, 90],
        params: { shape: [u32; 6], matching: [i32; 6], axes: u32 },
    }

    /// Runs the horizontal paths of one slab on their way out, and picks each pixel's winner.
    SgmRows = sgm_rows {
        group: [32, 1],
        reads: [left, left_codes, right_codes, volumes, row_ends],
        writes: [winners, right_winners],
        constants: [labels, wide, axes] in [
            [2, 0, 1], [4, 0, 1], [8, 0, 1], [16, 0, 1], [2, 1, 1], [4, 1, 1], [8, 1, 1], [16, 1, 1],
            [2, 0, 3], [4, 0, 3], [8, 0, 3], [16, 0, 3], [2, 1, 3], [4, 1, 3], [8, 1, 3], [16, 1, 3],
            [1, 0, 1], [3, 0, 1], [6, 0, 1], [12, 0, 1], [1, 0, 3], [3, 0, 3], [6, 0, 3], [12, 0, 3],
        ],
        newer_architectures: [80, 90],
        params: { shape: [u32; 6], matching: [i32; 6], uniqueness: u32 },
    }

    /// Applies the left-right check to the winners of one slab.
    SgmCheck = sgm_check {
        group: [64, 4],
        reads: [winners, right_winners],
        writes: [dst],
        params: {
            shape: [u32; 6], label_span: u32, min_disparity: i32, tolerance: i32,
        },
    }

    /// Makes a map invalid, and prefilters and measures the texture of one piece of a row a group.
    BmPrepare = bm_prepare {
        group: [256, 1],
        reads: [left, right],
        writes: [filtered_left, filtered_right, textures, dst],
        params: { width: u32, height: u32, columns: u32, cap: i32, texture_window: u32 },
    }

    /// Matches blocks in one band of one tile of the valid area a group.
    BmMatch = bm_match {
        group: [128, 1],
        reads: [left, right, textures],
        writes: [dst],
        constants: [wide] in [[0], [1]],
        params: {
            width: u32, first_column: u32, area_width: u32, area_height: u32, runs: u32,
            band_rows: u32, window: u32, labels: u32, min_disparity: i32, least_texture: u32,
        },
    }

    /// Copies a map, and filters the pixels of one colour of a checkerboard.
    BilateralSweep = bilateral_sweep {
        group: [32, 8],
        reads: [src, guide, weights],
        writes: [dst],
        constants: [value_bytes] in [[1], [2]],
        params: {
            width: u32, height: u32, channels: u32, parity: u32,
            radius: u32, least_jump: u32, max_steps: u32,
        },
    }

    /// Finds and counts the connected regions inside each 32×32 tile.
    SpeckleLabel = speckle_label {
        group: [32, 8],
        reads: [map],
        writes: [parents, sizes],
        params: { width: u32, height: u32, invalid: i32, max_step: u32 },
    }

    /// Joins regions across the top and left edge of each tile. A second launch, with `flattens`, makes
    /// each that was joined point straight at its root.
    SpeckleJoin = speckle_join {
        group: [32, 2],
        reads: [map, sizes],
        writes: [parents],
        params: { width: u32, height: u32, invalid: i32, max_step: u32, max_size: u32, flattens: u32 },
    }

    /// Adds the size of each tile's regions to that of the whole region.
    SpeckleCount = speckle_count {
        group: [64, 4],
        reads: [parents],
        writes: [sizes],
        params: { width: u32, height: u32 },
    }

    /// Invalidates the pixels of small regions.
    SpeckleErase = speckle_erase {
        group: [64, 4],
        reads: [parents, sizes],
        writes: [map],
        params: { width: u32, height: u32, invalid: i32, max_size: u32 },
    }

    /// Fills the holes of one row a group.
    FillHoles = fill_holes {
        group: [256, 1],
        reads: [],
        writes: [map],
        params: { width: u32 },
    }

    /// Takes one weighted median a thread.
    WeightedMedian = weighted_median {
        group: [32, 8],
        reads: [src, guide, weights],
        writes: [dst],
        constants: [max_radius] in [[1], [2], [3], [5], [7]],
        newer_architectures: [90],
        params: { width: u32, height: u32, radius: u32, channels: u32 },
    }

    /// Invalidates the pixels by which the matcher has fattened near objects.
    DenseTrim = dense_trim {
        group: [32, 8],
        reads: [src, guide, likeness],
        writes: [dst],
        params: { width: u32, height: u32, channels: u32, jump: i32 },
    }

    /// Finds the ends of the holes of one row a group, and the slope at the row's start.
    DenseSurvey = dense_survey {
        group: [64, 1],
        reads: [src],
        writes: [sides, slopes],
        params: { width: u32, height: u32, jump: i32 },
    }

    /// Fills one pixel of a hole a thread.
    DenseFill = dense_fill {
        group: [16, 4],
        reads: [src, guide, likeness, sides, slopes],
        writes: [dst],
        params: { width: u32, height: u32, channels: u32, unit: i32, lowest: i32, highest: i32 },
    }

    /// Averages along planes, and marks the measured pixels.
    DenseSmooth = dense_smooth {
        group: [32, 8],
        reads: [src, matched],
        writes: [dst, measured],
        params: { width: u32, height: u32, jump: i32, near: i32 },
    }

    /// Colours a piece of 4 disparities a thread.
    ColorDisparity = color_disparity {
        group: [256, 1],
        reads: [src, palette],
        writes: [dst],
        constants: [value_bytes] in [[1], [2]],
        params: { lowest_step: i32, step_count: i32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Converts disparities to pixels.
    DisparityToPixels = disparity_to_pixels {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [value_bytes] in [[1], [2]],
        params: {
            pixels_per_step: f32, invalid_bits: u32, row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Turns 4 disparities a thread into points or depths.
    Reproject = reproject {
        group: [32, 4],
        reads: [src],
        writes: [dst],
        constants: [value_bytes, channels] in [[1, 1], [1, 3], [1, 4], [2, 1], [2, 3], [2, 4]],
        params: { width: u32, height: u32, least_w: f32, q: [f32; 16] },
    }

    /// Looks up disparities in a table of every value.
    ExportDisparity = export_disparity {
        group: [256, 1],
        reads: [src, table],
        writes: [dst],
        constants: [result_bytes] in [[1], [2], [4], [8]],
        params: { value_bytes: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }
}
