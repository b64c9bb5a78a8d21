// WGSL leaves infinities and NaN to the driver, so those go by the bits.
#include "prelude/half.wgsl"
#include "prelude/piece.wgsl"

#define VALUES (16 / DST_BYTES)

// A depth is its size and one of these kinds, or else unsigned.
const SIGNED = 1u;
const FLOAT = 2u;

const F32_TWO_TO_31 = 0x4f000000u;

fn to_i32(value: f32) -> i32 {
    let magnitude = as_uint(value) & ~F32_SIGN;
    let limit = i32(0x7fffffff + (as_uint(value) >> 31));
    return select(select(i32(round(value)), limit, magnitude >= F32_TWO_TO_31), 0, is_nan(value));
}

fn load_floats<BYTES>(piece: Piece) -> array<f32, VALUES> {
    let at = ROW(src, piece.y) + piece.x / DST_BYTES * BYTES;
    let words = load_span<src, VALUES * BYTES / 4>(at, piece.bytes / DST_BYTES * BYTES);
    var values: array<f32, VALUES>;
    let sign_bit = p.src_kind << (8 * BYTES - 1);
    UNROLL for (var i = 0; i < VALUES; i++) {
        let bits = span_value(words, i, BYTES);
        values[i] = f32(i32((bits ^ sign_bit) - sign_bit));
#if BYTES == 2
        values[i] = select(values[i], from_f16(bits), p.src_kind == FLOAT);
#elif BYTES == 4
        values[i] = select(values[i], as_float(bits), p.src_kind == FLOAT);
#endif
    }
    return values;
}

fn narrow_float(value: f32) -> u32 {
#if DST_BYTES == 4
    return select(u32(to_i32(value)), as_uint(value), p.dst_kind == FLOAT);
#else
    const ones = (1 << (8 * DST_BYTES)) - 1;
    let low = select(0, -(ones + 1) / 2, p.dst_kind == SIGNED);
    let integer = u32(clamp(to_i32(value), low, low + ones) & ones);
    return select(integer, to_f16(value), DST_BYTES == 2 && p.dst_kind == FLOAT);
#endif
}

fn convert() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    var values: array<f32, VALUES>;
    switch p.src_bytes {
        case 1u { values = load_floats<1>(piece); }
        case 2u { values = load_floats<2>(piece); }
        default { values = load_floats<4>(piece); }
    }
    var words: array<u32, 4>;
    UNROLL for (var i = 0; i < VALUES; i++) {
        set_span_value(words, i, DST_BYTES, narrow_float(multiply_then_add(values[i], p.scale, p.offset)));
    }
    store_piece<dst>(words, piece);
}
