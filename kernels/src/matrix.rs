//! Kernels that move or convert a matrix's values.

crate::spec::kernels! {
    family matrix;

    /// Zeroes 16 bytes a thread.
    Clear = clear {
        group: [64, 4],
        reads: [],
        writes: [dst],
        params: { row_bytes: u32, height: u32 },
    }

    /// Copies 16 bytes a thread.
    CopyRows = copy_rows {
        group: [64, 4],
        reads: [src],
        writes: [dst],
        params: { row_bytes: u32, height: u32 },
    }
}
