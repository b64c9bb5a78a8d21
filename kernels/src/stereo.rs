//! Kernels that match stereo pairs and work on disparity maps.

/// Every count of labels per lane, with sums of 8 and of 16 bits, for two values of a third constant.
const fn sgm_variants(third: [u32; 2]) -> [[u32; 3]; 16] {
    let (mut variants, mut index) = ([[0; 3]; 16], 0);
    while index < 16 {
        variants[index] = [2 << (index % 4), index as u32 / 4 % 2, third[index / 8]];
        index += 1;
    }
    variants
}

const COLUMN_VARIANTS: [[u32; 3]; 16] = sgm_variants([0, 1]);
const ROW_VARIANTS: [[u32; 3]; 16] = sgm_variants([1, 3]);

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

    /// Runs the vertical and diagonal paths through one slab, on their way in or out.
    SgmColumns = sgm_columns {
        group: [32, 4],
        reads: [left, left_codes, right_codes],
        writes: [volumes, path_ends],
        constants: [labels, wide, outward] in COLUMN_VARIANTS,
        newer_architectures: [90],
        params: { shape: [u32; 6], matching: [i32; 6], axes: u32 },
    }

    /// Runs the horizontal paths of one slab, and picks each pixel's winner.
    SgmRows = sgm_rows {
        group: [32, 1],
        reads: [left, left_codes, right_codes],
        writes: [volumes, winners, right_winners],
        constants: [labels, wide, axes] in ROW_VARIANTS,
        newer_architectures: [90],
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

    /// Finds and counts the connected regions inside each 32×32 tile.
    SpeckleLabel = speckle_label {
        group: [32, 8],
        reads: [map],
        writes: [parents, sizes],
        params: { width: u32, height: u32, invalid: i32, max_step: u32 },
    }

    /// Joins regions across the top and left edge of each tile.
    SpeckleJoin = speckle_join {
        group: [32, 2],
        reads: [map, sizes],
        writes: [parents],
        params: { width: u32, height: u32, invalid: i32, max_step: u32, max_size: u32 },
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
        reads: [src, measured, guide, weights],
        writes: [dst],
        constants: [max_radius] in [[2], [4], [7]],
        newer_architectures: [90],
        params: { width: u32, height: u32, radius: u32, channels: u32 },
    }

    /// Colours 8 disparities a thread.
    ColorDisparity = color_disparity {
        group: [64, 4],
        reads: [src, palette],
        writes: [dst],
        constants: [value_bytes] in [[1], [2]],
        params: { width: u32, height: u32, lowest_step: i32, step_count: i32 },
    }

    /// Converts 4 disparities a thread to pixels.
    DisparityToPixels = disparity_to_pixels {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        constants: [value_bytes] in [[1], [2]],
        params: { width: u32, height: u32, pixels_per_step: f32, invalid_bits: u32 },
    }
}
