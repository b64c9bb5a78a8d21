//! The large penalty of every step between neighbouring pixels.

use bytemuck::{cast_slice, cast_slice_mut};

use super::Plan;
use super::codes::{Grey, top_bits};
use super::lanes::{PathCost, TILE, tile_at};
use super::path::SLANTS;
use crate::cache::prefetch_all;
use crate::rows::Rows;
use crate::simd::dispatch;
use crate::stereo::workspace::bytes_of;
use crate::threads::share_out;

/// The memory of [`Edges`], which has a row of zeros below the image.
pub fn bytes(plan: &Plan) -> usize {
    let shape = [plan.size.height + 1, 1 + plan.slants, plan.size.width + 2, plan.cost_bytes];
    bytes_of::<u8>(&shape).saturating_add(TILE * plan.cost_bytes)
}

/// For each row, the steps into its pixels from the left, then from above at each slant.
///
/// A step from outside the image has penalty 0, which makes a path forget what its state held.
pub struct Edges<'a, T> {
    penalties: &'a [T],
    /// The width and a column of zeros on each side.
    pitch: usize,
    planes: usize,
}

impl<'a, T: PathCost> Edges<'a, T> {
    pub fn new<G: Grey>(
        plan: &Plan,
        left: Rows<'_, G>,
        level_shift: u32,
        memory: &'a mut [u8],
    ) -> Self {
        let (width, height) = (left.width(), left.height());
        let (pitch, planes) = (width + 2, 1 + plan.slants);
        let (least, dividend) = (plan.params.p1, (10 * plan.params.p2) as f32 + 0.5);
        let penalty = move |to: G, from: G| {
            let difference = top_bits(to, level_shift).abs_diff(top_bits(from, level_shift));
            // Vectors divide only floats. The halves make this round down, into the sum's low bits.
            let softened = dividend / (10.0 + f32::from(difference)) - 0.5 + (3 << 22) as f32;
            T::from_penalty(least.max(softened.to_bits() & 0xffff))
        };
        let fill = |penalties: &mut [T], to: &[G], from: &[G]| {
            dispatch!(plan.simd, _simd => fill_each(penalties, to, from, penalty));
        };
        let penalties: &mut [T] = cast_slice_mut(memory);
        let rows = penalties.chunks_exact_mut(planes * pitch).take(height + 1);
        share_out(rows, plan.threads, &|y, row| {
            row.fill(T::default());
            if y == height {
                return;
            }
            let (along, across) = row.split_at_mut(pitch);
            fill(&mut along[2..], &left.row(y)[1..], left.row(y));
            if y == 0 {
                return;
            }
            for (plane, slant) in across.chunks_exact_mut(pitch).zip(SLANTS) {
                let (to, from) = (usize::from(slant > 0), usize::from(slant < 0));
                fill(&mut plane[1 + to..], &left.row(y)[to..], &left.row(y - 1)[from..]);
            }
        });
        Self { penalties, pitch, planes }
    }

    /// For the tile at (x, y), the steps along the row, to the right or else `backward`.
    #[inline(always)]
    pub fn along(&self, backward: bool, x: usize, y: usize) -> &'a [T; TILE] {
        self.tile(backward, y * self.planes * self.pitch + 1 + x + usize::from(backward))
    }

    /// For the tile at (x, y), the steps from the row above or, if `backward`, from the row below.
    /// A backward path retraces the forward path of its slant.
    #[inline(always)]
    pub fn across(&self, backward: bool, slant: usize, x: usize, y: usize) -> &'a [T; TILE] {
        let (x, y) =
            if backward { ((x + 1).wrapping_add_signed(SLANTS[slant]), y + 1) } else { (x + 1, y) };
        self.tile(backward, (y * self.planes + 1 + slant) * self.pitch + x)
    }

    /// Starts to fetch the same tile two rows further on.
    #[inline(always)]
    fn tile(&self, backward: bool, start: usize) -> &'a [T; TILE] {
        let (tile, row) =
            (tile_at(self.penalties, start), self.planes * self.pitch * size_of::<T>());
        let ahead = row as isize * if backward { -2 } else { 2 };
        prefetch_all(cast_slice(tile), ahead);
        prefetch_all(cast_slice(&tile[TILE - 1..]), ahead);
        tile
    }
}

/// As arguments they are known not to overlap.
#[inline(always)]
fn fill_each<G: Grey, T>(penalties: &mut [T], to: &[G], from: &[G], penalty: impl Fn(G, G) -> T) {
    for ((step, &to), &from) in penalties.iter_mut().zip(to).zip(from) {
        *step = penalty(to, from);
    }
}
