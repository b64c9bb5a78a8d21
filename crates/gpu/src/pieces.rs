//! The launch of a kernel on prelude/piece.h. Its groups take the matrix's shape, so that narrow and
//! flat matrices keep their threads busy.

use gpumat_core::RawMat;

/// The bytes of a whole piece.
pub(crate) const PIECE_BYTES: usize = 16;
/// A group has 2 to this power threads.
pub(crate) const GROUP_SHIFT: u32 = 8;

/// The grid of a launch, and the parameters that describe it to the kernel.
#[derive(Clone, Copy)]
pub(crate) struct Pieces {
    pub(crate) groups: [usize; 2],
    pub(crate) row_shift: u32,
    pub(crate) row_bytes: u32,
    pub(crate) height: u32,
}

impl Pieces {
    /// A thread for each piece of `dst`.
    #[inline]
    pub(crate) fn of(dst: &RawMat) -> Self {
        Self::with_threads(pieces_per_row(dst), dst)
    }

    /// This many threads for each row of `dst`.
    #[inline]
    pub(crate) fn with_threads(per_row: usize, dst: &RawMat) -> Self {
        const USUAL_ROW_SHIFT: u32 = 6;
        let for_few_rows = GROUP_SHIFT.saturating_sub(ceil_log2(dst.height()));
        let row_shift = USUAL_ROW_SHIFT.max(for_few_rows).min(ceil_log2(per_row));
        Self::shaped(per_row, row_shift, 1 << (GROUP_SHIFT - row_shift), dst)
    }

    /// Groups that take 2 to the power `row_shift` of the pieces in each of `group_rows` rows.
    #[inline]
    pub(crate) fn shaped(per_row: usize, row_shift: u32, group_rows: usize, dst: &RawMat) -> Self {
        Self {
            groups: [per_row.div_ceil(1 << row_shift), dst.height().div_ceil(group_rows)],
            row_shift,
            row_bytes: dst.layout().row_bytes() as u32,
            height: dst.height() as u32,
        }
    }
}

/// The most pieces that any of its rows has.
#[inline]
pub(crate) fn pieces_per_row(mat: &RawMat) -> usize {
    let same_in_each_row = mat.pitch().is_multiple_of(PIECE_BYTES);
    let skew = if same_in_each_row { mat.offset() % PIECE_BYTES } else { PIECE_BYTES - 1 };
    if mat.is_empty() { 0 } else { (skew + mat.layout().row_bytes()).div_ceil(PIECE_BYTES) }
}

#[inline]
pub(crate) fn ceil_log2(count: usize) -> u32 {
    count.next_power_of_two().ilog2()
}
