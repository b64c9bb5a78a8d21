#include "prelude/piece.h"

#define PIXELS (16 / VALUE_BYTES)

KERNEL(to_gray) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 colors[4 * CHANNELS], greys[4];
    load_span(colors, 4 * CHANNELS, ROW(SOURCE(src), piece.y) + piece.x * CHANNELS, piece.bytes * CHANNELS);
    UNROLL for (int i = 0; i < PIXELS; i++) {
        u32 sum = 1 << 14;
        UNROLL for (int c = 0; c < 3; c++) sum += p.weights[c] * span_value(colors, CHANNELS * i + c, VALUE_BYTES);
        set_span_value(greys, i, VALUE_BYTES, sum >> 15);
    }
    store_piece(greys, piece);
}
