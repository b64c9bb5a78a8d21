// f16 values, as their bits. WGSL leaves their rounding, infinities and NaN to the driver.

const F32_SIGN = 0x80000000u;
const F32_LEAST_NORMAL_F16 = 0x38800000u;
const F32_PAST_F16 = 0x477ff000u;
const EXPONENT_BIAS_GAP = 0x38000000u;
const F16_SUBNORMAL_STEPS = 16777216.0;

fn from_f16(bits: u32) -> f32 {
    let magnitude = bits & 0x7fff;
    var wide = (magnitude << 13) + select(EXPONENT_BIAS_GAP, 2 * EXPONENT_BIAS_GAP, magnitude >= 0x7c00);
    if magnitude < 0x400 { wide = as_uint(f32(magnitude) * (1 / F16_SUBNORMAL_STEPS)); }
    return as_float(wide | ((bits << 16) & F32_SIGN));
}

fn to_f16(value: f32) -> u32 {
    let magnitude = min(as_uint(value) & ~F32_SIGN, F32_PAST_F16);
    var narrow = (magnitude - EXPONENT_BIAS_GAP + 0xfff + ((magnitude >> 13) & 1)) >> 13;
    if magnitude < F32_LEAST_NORMAL_F16 { narrow = u32(round(as_float(magnitude) * F16_SUBNORMAL_STEPS)); }
    return select(narrow | ((as_uint(value) & F32_SIGN) >> 16), 0x7e00u, is_nan(value));
}
