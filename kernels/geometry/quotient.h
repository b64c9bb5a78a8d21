// Divides a sum and rounds halves up, given its low 32 bits and a float within half a divisor of it. The
// estimate is the result or one less, so the low bits of the remainder are all of it.
DEVICE i32 nearest_quotient(u32 low, f32 rough, u32 divisor, f32 inverse) {
    i32 estimate = (i32)floor(rough * inverse);
    return estimate + (low + divisor / 2 - estimate * divisor >= divisor);
}
