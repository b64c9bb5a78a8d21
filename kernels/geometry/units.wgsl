// A unit is up to 4 bytes in a word, whose other bytes are 0.
#include "prelude/span.wgsl"

// A value of 1 to 4 bytes of the source. One of 2 or 4 is aligned.
fn load_value<BYTES>(at: u32) -> u32 {
#if BYTES == 1
    return load_u8<src>(at);
#elif BYTES == 2
    return load_u16<src>(at);
#elif BYTES == 3
    return funnel(load_u32<src>(at), load_u32<src>(at + 2), 8 * (at % 4)) & 0xffffff;
#else
    return load_u32<src>(at);
#endif
}

// A weight of 0 adds nothing, even to a value that is not finite. Both are the bits of floats.
fn add_weighed(sum: f32, weight: u32, value: u32) -> f32 {
    return sum + as_float(weight) * as_float(select(value, 0u, (weight << 1) == 0));
}
