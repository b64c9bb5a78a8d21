//! Kernels that convert colours.

crate::spec::kernels! {
    family color;

    /// Makes a piece of grey a thread.
    ToGrey = to_grey {
        group: [256, 1],
        reads: [src],
        writes: [dst],
        constants: [channels, value_bytes] in [[3, 1], [4, 1], [3, 2], [4, 2]],
        params: { weights: [u32; 3], row_shift: u32, row_bytes: u32, height: u32 },
    }

    /// Narrows 8 values of u16 a thread.
    TopBits = top_bits {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: { row_values: u32, height: u32, shift: u32 },
    }
}
