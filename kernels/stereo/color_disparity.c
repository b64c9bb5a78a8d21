#include "prelude/piece.h"
#include "stereo/disparity.h"

#define OPAQUE_BLACK 0xff000000

KERNEL(color_disparity) {
    Piece piece = OWN_PIXELS(dst, 4);
    if (piece.bytes == 0) return;
    u32 values[VALUE_BYTES], colors[4];
    load_span(values, VALUE_BYTES, ROW(SOURCE(src), piece.y) + piece.x / 4 * VALUE_BYTES, piece.bytes / 4 * VALUE_BYTES);
    UNROLL for (int i = 0; i < 4; i++) {
        i32 value = span_disparity(values, i, VALUE_BYTES);
        u32 color = load_constant(ARRAY(const u32, palette) + clamp(value - p.lowest_step, 0, p.step_count));
        colors[i] = value == INVALID ? OPAQUE_BLACK : color;
    }
    store_piece(colors, piece);
}
