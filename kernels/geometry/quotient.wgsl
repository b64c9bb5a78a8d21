// See quotient.h.
fn nearest_quotient(low: u32, rough: f32) -> i32 {
    let estimate = i32(floor(rough * p.inverse));
    return estimate + i32(low + p.divisor / 2 - u32(estimate) * p.divisor >= p.divisor);
}
