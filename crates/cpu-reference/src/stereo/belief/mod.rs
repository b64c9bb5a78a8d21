//! Both belief propagations.
//!
//! A sweep touches the cells of one colour, the parity of x + y. So a row's even and odd columns lie
//! apart, and each is a run of vector lanes: lane i is column 2i or 2i + 1. Lanes past the row's end
//! hold anything, which is why arithmetic on lanes wraps.

mod constant_space;
mod hierarchical;
mod lane;
mod pair;

use fearless_simd::Level;
use gpumat_core::backend::Scratch;
use gpumat_core::stereo::belief::{BeliefOps, DataTerm, Lists, Model, Pair};
use gpumat_core::{RawMat, Result, Size};

use super::workspace;
use crate::device::CpuStream;
use crate::rows::RowsMut;

/// Left, right, above and below.
const SIDES: usize = 4;

pub(super) fn bp_scratch_bytes(simd: Level, model: &Model, size: Size) -> usize {
    hierarchical::Plan::new(simd, model, size).bytes()
}

pub(super) fn csbp_scratch_bytes(simd: Level, model: &Model, lists: Lists, size: Size) -> usize {
    constant_space::Plan::new(simd, model, lists, size).bytes()
}

impl BeliefOps for CpuStream {
    fn bp(
        &self,
        model: &Model,
        data: DataTerm<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = hierarchical::Plan::new(self.simd, model, dst.size());
        plan.run(data, dst, workspace::kept(self, scratch, plan.bytes())?);
        copy_ring(RowsMut::of(dst));
        Ok(())
    }

    fn csbp(
        &self,
        model: &Model,
        lists: Lists,
        pair: Pair<'_>,
        dst: &mut RawMat,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let plan = constant_space::Plan::new(self.simd, model, lists, dst.size());
        plan.run(pair, dst, workspace::kept(self, scratch, plan.bytes())?);
        copy_ring(RowsMut::of(dst));
        Ok(())
    }
}

/// The parity of the columns that have this colour in row `y`.
fn parity_of(color: usize, y: usize) -> usize {
    (color + y) % 2
}

/// The lanes of one parity whose cells are not in the first or last column.
fn inner_lanes(width: usize, parity: usize) -> std::ops::Range<usize> {
    1 - parity..((width - parity) / 2).max(1 - parity)
}

/// Writes the labels of one parity as disparities.
#[inline(always)]
fn write_labels(row: &mut [i16], parity: usize, labels: &[u16], min_disparity: i32) {
    for (pixel, &label) in row[parity..].iter_mut().step_by(2).zip(labels) {
        *pixel = (min_disparity + i32::from(label)) as i16;
    }
}

/// Gives the outermost ring the values of the nearest pixels inside it.
fn copy_ring(mut map: RowsMut<'_, i16>) {
    let (width, height) = (map.width(), map.height());
    for y in 1..height - 1 {
        let row = map.row(y);
        (row[0], row[width - 1]) = (row[1], row[width - 2]);
    }
    for (ring, inner) in [(0, 1), (height - 1, height - 2)] {
        let values = map.row(inner).to_vec();
        map.row(ring).copy_from_slice(&values);
    }
}
