//! Continues a surface into the hole at the start of a row, which the right camera does not see.

use gpumat_core::stereo::{DenseRule, INVALID_DISPARITY as INVALID};

/// The rows above and below that share in a slope.
const SLOPE_ROWS: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct Slope {
    rise: i32,
    run: i32,
}

impl Slope {
    /// The work of finding one.
    pub const WORK: usize = 2048;

    /// That of the row's first surface.
    pub fn of_row(rule: DenseRule, row: &[i16]) -> Self {
        let row = &row[first_valid(row).unwrap_or(row.len())..];
        let pairs = row.windows(5).take(32).filter(|pair| pair[0] != INVALID && pair[4] != INVALID);
        let steps = pairs.map(|pair| i32::from(pair[4]) - i32::from(pair[0]));
        let steps = steps.take_while(|step| step.abs() <= rule.jump);
        steps.map(|rise| Self { rise, run: 4 }).fold(Self::default(), Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self { rise: self.rise + other.rise, run: self.run + other.run }
    }
}

fn first_valid(row: &[i16]) -> Option<usize> {
    row.iter().position(|&value| value != INVALID)
}

/// Returns how many pixels of row `y` it has filled.
pub fn to_left_edge(rule: DenseRule, slopes: &[Slope], y: usize, row: &mut [i16]) -> usize {
    let Some(first) = first_valid(row) else { return 0 };
    let near = &slopes[y.saturating_sub(SLOPE_ROWS)..slopes.len().min(y + SLOPE_ROWS + 1)];
    let Slope { rise, run } = near.iter().copied().fold(Slope::default(), Slope::plus);
    let value = i32::from(row[first]);
    let (steepest, longest) = (run * rule.unit / 8, value.max(0) / rule.unit);
    let (rise, mut length) = (rise.clamp(-steepest, steepest), 0);
    for output in row[..first].iter_mut().rev() {
        length = longest.min(length + 1);
        let extended = value - rise * length / run.max(1);
        *output = extended.clamp(rule.lowest.min(value), rule.highest.max(value)) as i16;
    }
    first
}
