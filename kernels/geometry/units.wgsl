// A unit is up to 4 bytes in a word, whose other bytes are 0. Only whole words can be stored, so a
// thread takes neighbouring units, where the C kernels take units 32 apart.
#include "prelude/span.wgsl"

#define UNITS_A_THREAD 4

// `room` is the units from `at` to the end of the row.
fn store_units<BYTES>(units: array<u32, UNITS_A_THREAD>, at: u32, room: u32) {
    var words: array<u32, BYTES>;
    UNROLL for (var i = 0u; i < UNITS_A_THREAD; i++) {
        words[i * BYTES / 4] |= units[i] << (8 * (i * BYTES % 4));
#if BYTES == 3
        words[(3 * i + 2) / 4] |= (units[i] >> 8) >> (24 - 8 * (3 * i % 4));
#endif
    }
    store_span<dst, BYTES>(words, at, room * BYTES);
}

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
