//! Kernels that move or convert a matrix's values. Unless it says otherwise, each makes one piece of
//! an output row a thread, as prelude/piece.h describes.

crate::spec::kernels! {
    family matrix;

    /// Repeats a pixel.
    Fill = fill {
        group: [256, 1],
        reads: [long_pattern],
        writes: [dst],
        params: { pattern: [u32; 12], period: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Repeats a pixel where a mask selects.
    FillMasked = fill_masked {
        group: [256, 1],
        reads: [long_pattern, mask],
        writes: [dst],
        params: {
            pattern: [u32; 12], owners: [u32; 2], period: u32, pixel_bytes: u32, width: u32,
            row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Copies rows, in either order.
    CopyRows = copy_rows {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        params: { upside_down: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Copies where a mask selects.
    CopyMasked = copy_masked {
        group: [256, 1],
        reads: [src, mask],
        writes: [dst],
        params: {
            owners: [u32; 2], pixel_bytes: u32, width: u32,
            row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Converts in f32.
    Convert = convert {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [dst_bytes] in [[1], [2], [4]],
        params: {
            src_bytes: u32, src_kind: u32, dst_kind: u32, scale: f32, offset: f32,
            row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Converts `thread_values` values a thread in f64.
    ConvertF64 = convert_f64 {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [thread_values] in [[2], [4]],
        params: {
            scale: [u32; 2], offset: [u32; 2],
            src_bytes: u32, src_kind: u32, dst_bytes: u32, dst_kind: u32,
            row_shift: u32, row_values: u32, height: u32,
        },
    }

    /// Interleaves the first `channels` planes.
    Merge = merge {
        group: [256, 1],
        reads: [first, second, third, fourth],
        writes: [dst],
        constants: [channels] in [[2], [3], [4]],
        params: { value_bytes: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Joins the pixels of up to 7 matrices, a tile of a row a group. A part of 0 bytes is not read.
    MergeParts = merge_parts {
        group: [256, 1],
        reads: [part_a, part_b, part_c, part_d, part_e, part_f, part_g],
        writes: [whole],
        params: { part_bytes: [u32; 7], pixel_bytes: u32, value_bytes: u32, tile_pixels: u32, width: u32 },
    }

    /// Undoes [`MergeParts`].
    SplitParts = split_parts {
        group: [256, 1],
        reads: [whole],
        writes: [part_a, part_b, part_c, part_d, part_e, part_f, part_g],
        params: { part_bytes: [u32; 7], pixel_bytes: u32, value_bytes: u32, tile_pixels: u32, width: u32 },
    }

    /// Makes the first `channels` planes.
    Split = split {
        group: [256, 1],
        reads: [src],
        writes: [first, second, third, fourth],
        constants: [channels] in [[2], [3], [4]],
        params: { value_bytes: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Reverses rows of pixels that are less than a word.
    Mirror = mirror {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [pixel_bytes] in [[1], [2], [3]],
        params: { upside_down: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Reads pixel (x, y) from `x * step_x + y * step_y` bytes after the start of `src`.
    Gather = gather {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        params: {
            step_x: i32, step_y: i32, pixel_bytes: u32, row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Transposes pixels of up to 32 bytes. `known_bytes` is their size, or 0 for any.
    Transpose = transpose {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [known_bytes] in [[0], [1], [4]],
        params: {
            pixel_bytes: u32, line_pieces: u32, per_line_piece: u32,
            row_shift: u32, row_bytes: u32, height: u32,
        },
    }

    /// Looks values up in one table, or in one for each channel.
    LookUp = look_up {
        group: [256, 1],
        reads: [src, tables],
        writes: [dst],
        params: { cycle: [u32; 2], table_count: u32, row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Copies a matrix into the middle of its border.
    Pad = pad {
        group: [256, 1],
        reads: [src, long_pattern],
        writes: [dst],
        params: {
            pattern: [u32; 12], period: u32, border: u32, pixel_bytes: u32, left: u32, top: u32,
            first_position: u32, positions: u32, fold: u32, shift: u32,
            src_width: u32, src_height: u32, row_shift: u32, row_bytes: u32, height: u32,
        },
    }
}
