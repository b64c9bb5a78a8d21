use super::{DisparityScale, INVALID_DISPARITY};
use crate::{Check, Depth, Result, Scalar, with_scalar};

/// How the stored values of a map become numbers of some depth.
#[derive(Clone, Copy, Debug)]
pub struct DisparityExport {
    /// What a stored step is worth.
    pub per_step: f64,
    /// What an invalid pixel becomes.
    pub invalid: f64,
    /// The depth of the result.
    pub depth: Depth,
}

impl DisparityExport {
    /// Checks the factor for disparities in pixels, and that an integer depth holds `invalid`.
    pub fn new(
        check: Check<'_>,
        scale: DisparityScale,
        factor: f64,
        invalid: f64,
        depth: Depth,
    ) -> Result<Self> {
        check.finite("factor", factor)?;
        if !depth.is_float() && with_scalar!(depth, S => S::saturate(invalid).to_f64()) != invalid {
            return Err(check.invalid("invalid", invalid, format_args!("a value of {depth}")));
        }
        Ok(Self { per_step: factor / f64::from(scale.unit()), invalid, depth })
    }

    /// The bytes of the result for each stored value, in the order of the values' 16 bits.
    pub fn table(&self) -> Vec<u8> {
        let values = (0..=u16::MAX).map(|bits| match bits.cast_signed() {
            INVALID_DISPARITY => self.invalid,
            steps => f64::from(steps) * self.per_step,
        });
        with_scalar!(self.depth, S => {
            bytemuck::cast_slice(&values.map(S::saturate).collect::<Vec<_>>()).to_vec()
        })
    }
}
