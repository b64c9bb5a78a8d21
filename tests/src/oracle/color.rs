//! Colour conversions.

/// The grey of a colour.
pub fn grey(red: u64, green: u64, blue: u64) -> u64 {
    (9798 * red + 19235 * green + 3735 * blue + 16384) / 32768
}
