//! Trimming fattened edges, for a vector of neighbouring pixels at a time.

use bytemuck::cast_slice_mut;
use fearless_simd::Level;
use fearless_simd::prelude::*;
use gpumat_core::Result;
use gpumat_core::stereo::{DenseRule, INVALID_DISPARITY as INVALID};

use crate::device::CpuStream;
use crate::rows::RowsMut;
use crate::simd::{MAX_LANES, dispatch_shuffles, load_at};
use crate::stereo::guide::{Guided, WeightTable, load_colors};
use crate::stereo::workspace::{bytes_of, split, total};
use crate::threads::share_out_with;

const PIXEL_WORK: usize = 32;
const REACH: usize = DenseRule::REACH;
/// A band holds each value less one, wrapped, so that an invalid pixel is never the farthest.
const ABSENT: i16 = INVALID.wrapping_sub(1);

pub fn trim(
    stream: &CpuStream,
    rule: DenseRule,
    inputs: Guided<'_>,
    dst: RowsMut<'_, i16>,
) -> Result<()> {
    let table = WeightTable::of_likeness(stream, inputs);
    let (threads, rows) = inputs.threads_and_band_rows(PIXEL_WORK);
    let pitch = dst.width().next_multiple_of(MAX_LANES) + 2 * REACH;
    let shape = [pitch, rows + 2 * REACH];
    let plane = bytes_of::<u8>(&shape);
    let parts = [bytes_of::<i16>(&shape), plane, plane, plane];
    let mut memory = stream.buffer(bytes_of::<u8>(&[threads, total(parts)]))?;
    share_out_with(dst.bands(rows), memory.bytes_mut(), threads, &|_, (top, dst), memory| {
        let [values, planes @ ..] = split(memory, parts);
        let (values, jump) = (cast_slice_mut(values), rule.jump as i16);
        let mut band = Band { inputs, jump, pitch, values, planes, table: &table };
        dispatch_shuffles!(stream.simd, simd => band.trim(simd, top, dst));
    });
    Ok(())
}

/// A band of the inputs as padded planes.
struct Band<'a> {
    inputs: Guided<'a>,
    jump: i16,
    pitch: usize,
    values: &'a mut [i16],
    planes: [&'a mut [u8]; 3],
    table: &'a WeightTable,
}

impl Band<'_> {
    #[inline(always)]
    fn trim<S: Simd>(&mut self, simd: S, top: usize, mut output: RowsMut<'_, i16>) {
        self.load(simd.level(), top, output.height());
        let (lanes, mut balances) = (S::u8s::LEN, [0; MAX_LANES]);
        for row in 0..output.height() {
            let (source, output) = (self.inputs.map.row(top + row), output.row(row));
            for (block, output) in output.chunks_mut(lanes).enumerate() {
                let [low, high] = self.balance(simd, row * self.pitch + block * lanes);
                low.store_slice(&mut balances[..lanes / 2]);
                high.store_slice(&mut balances[lanes / 2..lanes]);
                let values = source[block * lanes..].iter().zip(&balances);
                for (output, (&value, &balance)) in output.iter_mut().zip(values) {
                    *output = if balance > 0 { INVALID } else { value };
                }
            }
            for (output, before) in output.iter_mut().skip(3).zip(source.windows(3)) {
                let ends_hole = before[0].max(before[1]).max(before[2]) == INVALID;
                *output = if ends_hole { INVALID } else { *output };
            }
        }
    }

    fn load(&mut self, level: Level, top: usize, height: usize) {
        let map = self.inputs.map;
        self.values.fill(ABSENT);
        for y in top.saturating_sub(REACH)..(top + height + REACH).min(map.height()) {
            let start = (y + REACH - top) * self.pitch + REACH;
            for (lowered, value) in self.values[start..].iter_mut().zip(map.row(y)) {
                *lowered = value.wrapping_sub(1);
            }
            self.inputs.split_colors(
                level,
                y,
                self.planes.each_mut().map(|plane| &mut plane[start..]),
            );
        }
    }

    /// For the windows whose first starts at `corner`: the weight of the pixels that are farther
    /// away than the centre, less that of the others.
    #[inline(always)]
    fn balance<S: Simd>(&self, simd: S, corner: usize) -> [S::i16s; 2] {
        let (half, span) = (S::i16s::LEN, 2 * REACH + S::u8s::LEN);
        let centre = corner + REACH * self.pitch + REACH;
        let [zero, absent, least] =
            [S::i16s::splat(simd, 0), S::i16s::splat(simd, ABSENT), S::i16s::splat(simd, i16::MIN)];
        let mut limits = [zero; 2];
        let mut farthest = [absent; 2];
        for part in 0..2 {
            let value: S::i16s = load_at(simd, self.values, centre + part * half);
            limits[part] =
                value.simd_eq(absent).select(least, value.max(least + self.jump) - self.jump);
            for dy in 0..=REACH {
                let values = &self.values[corner + 2 * dy * self.pitch..][..span];
                for dx in 0..=REACH {
                    farthest[part] = farthest[part].min(load_at::<S, S::i16s>(
                        simd,
                        values,
                        2 * dx + part * half,
                    ));
                }
            }
        }
        let mut balances = [zero; 2];
        // Most windows hold no edge.
        if !(farthest[0].simd_lt(limits[0]) | farthest[1].simd_lt(limits[1])).any_true() {
            return balances;
        }
        let [red, green, blue] = &self.planes;
        let centres = load_colors(simd, [red, green, blue], centre);
        for dy in 0..=REACH {
            let start = corner + 2 * dy * self.pitch;
            let values = &self.values[start..][..span];
            let planes = [&red[start..][..span], &green[start..][..span], &blue[start..][..span]];
            for dx in 0..=REACH {
                let (low, high) = self.table.weigh(simd, centres, planes, 2 * dx).widen();
                let weights: [S::i16s; 2] = [low.bitcast(), high.bitcast()];
                for part in 0..2 {
                    let value: S::i16s = load_at(simd, values, 2 * dx + part * half);
                    let against = value.simd_eq(absent).select(zero, zero - weights[part]);
                    balances[part] += value.simd_lt(limits[part]).select(weights[part], against);
                }
            }
        }
        balances
    }
}
