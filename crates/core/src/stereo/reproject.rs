use super::DisparityScale;
use crate::{Check, Result};

/// A 4×4 matrix Q in the form that backends use: in f32, and applied to (x, y, stored value, 1).
#[derive(Clone, Copy, Debug)]
pub struct Reprojection {
    /// The rows that give X, Y, Z and w. No entry is above 2.
    pub rows: [[f32; 4]; 4],
}

impl Reprojection {
    /// A smaller |w| counts as 0, so that no coordinate is infinite.
    pub const LEAST_W: f32 = 1e-27;

    /// Checks `q`, which takes disparities in pixels, and adapts it to maps of this scale.
    pub fn new(check: Check<'_>, q: &[[f64; 4]; 4], scale: DisparityScale) -> Result<Self> {
        let entries = q.as_flattened();
        entries.iter().try_for_each(|&entry| check.finite("q", entry))?;
        // Any multiple of Q gives the same points, and this one fits f32 with no rounding of its own.
        let largest = entries.iter().fold(f64::MIN_POSITIVE, |most, entry| most.max(entry.abs()));
        let power_of_two = f64::from_bits(largest.to_bits() & f64::INFINITY.to_bits());
        let unit = f64::from(scale.unit());
        let adapt = |[x, y, d, one]: [f64; 4]| [x, y, d / unit, one].map(|it| it / power_of_two);
        Ok(Self { rows: q.map(|row| adapt(row).map(|entry| entry as f32)) })
    }
}
