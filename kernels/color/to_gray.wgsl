#include "prelude/piece.wgsl"

#define PIXELS (16 / VALUE_BYTES)

fn to_gray() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let colors = load_span<src, 4 * CHANNELS>(ROW(src, piece.y) + piece.x * CHANNELS, piece.bytes * CHANNELS);
    var greys: array<u32, 4>;
    UNROLL for (var i = 0; i < PIXELS; i++) {
        var sum = 1u << 14;
        UNROLL for (var c = 0; c < 3; c++) { sum += p.weights[c] * span_value(colors, CHANNELS * i + c, VALUE_BYTES); }
        set_span_value(greys, i, VALUE_BYTES, sum >> 15);
    }
    store_piece<dst>(greys, piece);
}
