#include "prelude/piece.wgsl"

// Enough of each plane for 24 bytes of whole pixels, in which a piece starts at most 6 bytes in.
#define PLANE_WORDS select(2, 3, CHANNELS == 2)
#define IN_PLANES(i) ((i) / size % CHANNELS * 4 * PLANE_WORDS + (i) / size / CHANNELS * size + (i) % size)
#define LOAD_PLANE(B, channel) { \
    let window = load_window<B, PLANE_WORDS>(ROW(B, piece.y), start, p.row_bytes / CHANNELS); \
    UNROLL for (var i = 0; i < PLANE_WORDS; i++) { planes[channel * PLANE_WORDS + i] = window[i]; } \
}

fn merge_narrow<VALUE_BYTES>(piece: Piece) -> array<u32, 4> {
    const size = u32(VALUE_BYTES);
    let start = i32(piece.x / (CHANNELS * size) * size);
    var planes: array<u32, CHANNELS * PLANE_WORDS>;
    LOAD_PLANE(first, 0)
    LOAD_PLANE(second, 1)
#if CHANNELS >= 3
    LOAD_PLANE(third, 2)
#endif
#if CHANNELS == 4
    LOAD_PLANE(fourth, 3)
#endif
    var words: array<u32, 6>;
    REARRANGE(words, 6, planes, IN_PLANES)
    return drop_bytes<6>(words, piece.x % (CHANNELS * size));
}

fn plane_word(channel: u32, y: u32, x: u32) -> u32 {
    if channel == 0 { return load_u32<first>(ROW(first, y) + x); }
    if channel == 1 { return load_u32<second>(ROW(second, y) + x); }
    if channel == 2 { return load_u32<third>(ROW(third, y) + x); }
    return load_u32<fourth>(ROW(fourth, y) + x);
}

fn merge_wide(piece: Piece) -> array<u32, 4> {
    let shift = p.value_bytes / 8;
    var words: array<u32, 4>;
    UNROLL for (var i = 0u; i < 4; i++) {
        let word = piece.x / 4 + i;
        let value = word >> shift;
        let x = 4 * (((value / CHANNELS) << shift) + (word & shift));
        if 4 * i < piece.bytes { words[i] = plane_word(value % CHANNELS, piece.y, x); }
    }
    return words;
}

fn merge() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    var words: array<u32, 4>;
    switch p.value_bytes {
        case 1u { words = merge_narrow<1>(piece); }
        case 2u { words = merge_narrow<2>(piece); }
        default { words = merge_wide(piece); }
    }
    store_piece<dst>(words, piece);
}
