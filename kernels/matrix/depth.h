// Values of each depth as f32, and back. A depth is its size and one of these kinds.
#include "prelude/half.h"
#include "prelude/piece.h"

#define UNSIGNED 0
#define SIGNED 1
#define FLOAT 2

// Adding it rounds to an integer of up to 22 bits, which then is the sum's low bits.
#define ROUNDER 12582912.0f

// Reads `count` values of `bytes` bytes, both constants, of which `wanted` exist.
DEVICE void load_floats(f32* values, const int count, const GLOBAL u8* from, u32 wanted, const int bytes, u32 kind) {
    u32 words[16];
    load_span(words, (count * bytes + 3) / 4, from, wanted * bytes);
    if (bytes == 4) {
        UNROLL for (int i = 0; i < count; i++) values[i] = kind == FLOAT ? as_float(words[i]) : (f32)(i32)words[i];
    } else if (bytes == 2 && kind == FLOAT) {
        UNROLL for (int i = 0; i < count; i++) values[i] = from_f16(span_value(words, i, 2));
    } else {
        // Flipping the sign bit makes a signed value unsigned, by adding that bit's worth.
        u32 zero = as_uint(ROUNDER) | kind << (8 * bytes - 1);
        UNROLL for (int i = 0; i < count; i++) values[i] = as_float(span_value(words, i, bytes) ^ zero) - as_float(zero);
    }
}

// The same for any depth but f64, from value number `x` of a row.
DEVICE void load_any_floats(f32* values, const int count, const GLOBAL u8* row, u32 x, u32 wanted, u32 bytes, u32 kind) {
    if (bytes == 1) load_floats(values, count, row + x, wanted, 1, kind);
    else if (bytes == 2) load_floats(values, count, row + 2 * x, wanted, 2, kind);
    else load_floats(values, count, row + 4 * x, wanted, 4, kind);
}

// Rounds and saturates `count` values to `bytes` bytes each, both constants.
DEVICE void narrow_floats(u32* words, const f32* values, const int count, const int bytes, u32 kind) {
    if (kind == FLOAT && bytes > 1) {
        UNROLL for (int i = 0; i < count; i++) set_span_value(words, i, bytes, bytes == 4 ? as_uint(values[i]) : to_f16(values[i]));
        return;
    }
    const u32 all = ~0u >> (32 - 8 * bytes);
    f32 low = kind == SIGNED ? -(f32)(all / 2 + 1) : 0.0f, high = (f32)(all >> kind);
    UNROLL for (int i = 0; i < count; i++) {
        f32 value = values[i] == values[i] ? fmin(fmax(values[i], low), high) : 0.0f;
        // The greatest i32 is no f32 value.
        u32 integer = bytes < 4 ? as_uint(value + ROUNDER) & all : value == high ? all / 2 : (u32)(i32)rint(value);
        set_span_value(words, i, bytes, integer);
    }
}
