#include "prelude/piece.h"
#include "stereo/disparity.h"

KERNEL(disparity_to_pixels) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 values[VALUE_BYTES], pixels[4];
    load_span(values, VALUE_BYTES, ROW(SOURCE(src), piece.y) + piece.x / 4 * VALUE_BYTES, piece.bytes / 4 * VALUE_BYTES);
    UNROLL for (int i = 0; i < 4; i++) {
        i32 value = span_disparity(values, i, VALUE_BYTES);
        pixels[i] = value == INVALID ? p.invalid_bits : as_uint((f32)value * p.pixels_per_step);
    }
    store_piece(pixels, piece);
}
