#include "prelude/span.h"

KERNEL(copy_rows) {
    u32 x = 16 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.row_bytes || y >= p.height) return;
    u32 words[4];
    load_span(words, 4, ROW(SOURCE(src), y) + x, p.row_bytes - x);
    store_span(words, 4, ROW(TARGET(dst), y) + x, p.row_bytes - x);
}
