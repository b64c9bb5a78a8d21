//! Filling holes by extending surfaces and by vote.

use std::ops::Range;

use gpumat_core::stereo::{DenseRule, INVALID_DISPARITY as INVALID};

use crate::device::CpuStream;
use crate::rows::{Rows, RowsMut};
use crate::stereo::fill::next_hole;
use crate::stereo::guide::{Guided, WeightTable};

/// How far off a hole's pixel looks for a voter, in each direction but along the row.
const DISTANCES: [isize; 10] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32];
const DIRECTIONS: [(isize, isize); 6] = [(-1, -1), (0, -1), (1, -1), (-1, 1), (0, 1), (1, 1)];
const VOTERS: usize = DIRECTIONS.len() + 2;
/// The rows above and below that share in a slope.
const SLOPE_ROWS: usize = 8;

pub fn fill(stream: &CpuStream, rule: DenseRule, inputs: Guided<'_>, dst: RowsMut<'_, i16>) {
    let table = WeightTable::of_likeness(stream, inputs);
    let filler = Filler { rule, inputs, likeness: &table.by_distance };
    dst.par_bands(64, |top, mut band| {
        for row in 0..band.height() {
            match inputs.channels {
                1 => filler.fill_row::<1>(top + row, band.row(row)),
                3 => filler.fill_row::<3>(top + row, band.row(row)),
                _ => filler.fill_row::<4>(top + row, band.row(row)),
            }
        }
    });
}

struct Filler<'a> {
    rule: DenseRule,
    inputs: Guided<'a>,
    likeness: &'a [u8; 766],
}

impl Filler<'_> {
    fn fill_row<const CHANNELS: usize>(&self, y: usize, output: &mut [i16]) {
        let source = self.inputs.map.row(y);
        output.copy_from_slice(source);
        let mut end = 0;
        while let Some(hole) = next_hole(source, end) {
            end = hole.end;
            if hole.start == 0 && end < source.len() {
                extend(self.rule, self.inputs.map, y, source[end].into(), &mut output[hole]);
            } else {
                hole.clone().for_each(|x| output[x] = self.vote::<CHANNELS>(x, y, &hole));
            }
        }
    }

    #[inline(always)]
    fn vote<const CHANNELS: usize>(&self, x: usize, y: usize, hole: &Range<usize>) -> i16 {
        let Guided { map, guide, .. } = self.inputs;
        let color = |x: usize, y: usize| guide.row(y).as_chunks::<CHANNELS>().0[x];
        let (source, own) = (map.row(y), color(x, y));
        // At this value and below, the surface to the right hides the pixel from the right camera.
        let hidden = source.get(hole.end).map_or(i64::MIN, |&right| {
            i64::from(right) - i64::from(self.rule.unit) * (hole.end - x - 1) as i64
        });
        let weight = |value: i16, color: [u8; CHANNELS]| {
            let channels = [0, 1, 2].map(|channel| channel.min(CHANNELS - 1));
            let distance: usize =
                channels.iter().map(|&c| usize::from(color[c].abs_diff(own[c]))).sum();
            (i16::from(self.likeness[distance]) + 2)
                * if i64::from(value) <= hidden { 16 } else { 1 }
        };

        let (mut values, mut weights) = ([i16::MAX; VOTERS], [0; VOTERS]);
        for (voter, column) in [hole.start.wrapping_sub(1), hole.end].into_iter().enumerate() {
            if let Some(&value) = source.get(column) {
                (values[voter], weights[voter]) = (value, 3 * weight(value, color(column, y)));
            }
        }
        if weights[0] > 0 {
            weights[usize::from(values[1] < values[0])] += 64;
        }
        for (voter, (dx, dy)) in (2..).zip(DIRECTIONS) {
            for far in DISTANCES {
                let (column, row) =
                    (x.wrapping_add_signed(dx * far), y.wrapping_add_signed(dy * far));
                if column >= map.width() || row >= map.height() {
                    break;
                }
                let value = map.row(row)[column];
                if value != INVALID {
                    (values[voter], weights[voter]) = (value, weight(value, color(column, row)));
                    break;
                }
            }
        }
        median(values, weights)
    }
}

/// The weights add up to less than 2¹⁵.
#[inline(always)]
fn median(values: [i16; VOTERS], weights: [i16; VOTERS]) -> i16 {
    let (total, mut above) = (weights.iter().sum::<i16>(), [0; VOTERS]);
    for (other, weight) in values.into_iter().zip(weights) {
        for (above, value) in above.iter_mut().zip(values) {
            *above += if other > value { weight } else { 0 };
        }
    }
    let enough = |(value, above): (i16, i16)| if above <= total / 2 { value } else { i16::MAX };
    let median = values.into_iter().zip(above).map(enough).fold(i16::MAX, i16::min);
    if total == 0 { INVALID } else { median }
}

/// Continues the surface that starts with `value` into the hole at the start of row `y`.
fn extend(rule: DenseRule, map: Rows<'_, i16>, y: usize, value: i32, hole: &mut [i16]) {
    let rows = y.saturating_sub(SLOPE_ROWS)..(y + SLOPE_ROWS + 1).min(map.height());
    let (mut rise, mut run) = (0, 0);
    for row in rows.map(|y| map.row(y)) {
        let row = &row[row.iter().take_while(|&&value| value == INVALID).count()..];
        let pairs = row.windows(5).take(32).filter(|pair| pair[0] != INVALID && pair[4] != INVALID);
        let steps = pairs.map(|pair| i32::from(pair[4]) - i32::from(pair[0]));
        for step in steps.take_while(|step| step.abs() <= rule.jump) {
            (rise, run) = (rise + step, run + 4);
        }
    }
    let (steepest, longest) = (run * rule.unit / 8, value.max(0) / rule.unit);
    let (rise, mut length) = (rise.clamp(-steepest, steepest), 0);
    for output in hole.iter_mut().rev() {
        length = longest.min(length + 1);
        let extended = value - rise * length / run.max(1);
        *output = extended.clamp(rule.lowest.min(value), rule.highest.max(value)) as i16;
    }
}
