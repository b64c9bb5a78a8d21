#include "prelude/piece.h"

KERNEL(insert_channel) {
    u32 x = PIECE_INDEX, y = PIECE_ROW, value[2];
    if (x >= p.width || y >= p.height) return;
    load_span(value, 2, ROW(SOURCE(src), y) + x * p.value_bytes, p.value_bytes);
    store_span(value, 2, ROW(TARGET(dst), y) + x * p.pixel_bytes, p.value_bytes);
}
