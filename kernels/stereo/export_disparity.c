#include "prelude/piece.h"

#define VALUES (16 / RESULT_BYTES)

KERNEL(export_disparity) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 values[VALUES / 2], results[4];
    const GLOBAL u8* from = ROW(SOURCE(src), piece.y) + piece.x / RESULT_BYTES * p.value_bytes;
    load_span(values, VALUES / 2, from, piece.bytes / RESULT_BYTES * p.value_bytes);
    UNROLL for (int i = 0; i < VALUES; i++) {
        u32 bits = p.value_bytes == 1 ? span_value(values, i, 1) : span_value(values, i, 2);
#if RESULT_BYTES < 4
        set_span_value(results, i, RESULT_BYTES, RESULT_BYTES == 1 ? ARRAY(const u8, table)[bits] : ARRAY(const u16, table)[bits]);
#else
        load_constant_words(results + RESULT_BYTES / 4 * i, RESULT_BYTES / 4, ARRAY(const u8, table) + RESULT_BYTES * bits);
#endif
    }
    store_piece(results, piece);
}
