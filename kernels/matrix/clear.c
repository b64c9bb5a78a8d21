#include "prelude/span.h"

KERNEL(clear) {
    u32 x = 16 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.row_bytes || y >= p.height) return;
    u32 zeros[4] = {0, 0, 0, 0};
    store_span(zeros, 4, ROW(TARGET(dst), y) + x, p.row_bytes - x);
}
