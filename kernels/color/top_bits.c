#include "prelude/span.h"

KERNEL(top_bits) {
    u32 x = 8 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.row_values || y >= p.height) return;
    u32 values[4], levels[2];
    load_span(values, 4, ROW(SOURCE(src), y) + 2 * x, 2 * (p.row_values - x));
    UNROLL for (int i = 0; i < 8; i++) set_span_value(levels, i, 1, min(span_value(values, i, 2) >> p.shift, 255u));
    store_span(levels, 2, ROW(TARGET(dst), y) + x, p.row_values - x);
}
