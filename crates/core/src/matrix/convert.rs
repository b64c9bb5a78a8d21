use crate::{Check, Depth, Result, Scalar, with_scalar};

/// The arithmetic of a conversion: `value * scale + offset`, rounded after each step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Conversion {
    /// The factor.
    pub scale: f64,
    /// What is added to the product.
    pub offset: f64,
    /// Whether it computes in f64. Otherwise both numbers are first rounded to f32.
    pub in_f64: bool,
}

impl Conversion {
    /// Checks a conversion between two depths. It is `None` where that is a mere copy.
    pub fn new(
        check: Check<'_>,
        depths: [Depth; 2],
        scale: f64,
        offset: f64,
    ) -> Result<Option<Self>> {
        let scaled = scale != 1.0 || offset != 0.0;
        if !scaled && depths[0] == depths[1] {
            return Ok(None);
        }
        // Unscaled, f32 rounds only those i32 values that the other depth cannot hold either.
        let in_f64 = depths.contains(&Depth::F64) || (scaled && depths.contains(&Depth::I32));
        for (name, number) in [("scale", scale), ("offset", offset)] {
            check.finite(name, number)?;
            if !in_f64 && (number as f32).is_infinite() {
                return Err(check.invalid(name, format_args!("{number:e}"), "finite in f32"));
            }
        }
        if in_f64 {
            check.has_f64()?;
        }
        // Adding -0 changes no value, whereas adding 0 would change -0.
        Ok(Some(Self { scale, offset: if scaled { offset } else { -0.0 }, in_f64 }))
    }
}

/// The least and the greatest value of a depth, which for floats are the infinities.
pub fn limits_of(depth: Depth) -> [f64; 2] {
    with_scalar!(depth, S => [f64::NEG_INFINITY, f64::INFINITY].map(|it| S::saturate(it).to_f64()))
}
