#include "prelude/span.h"

KERNEL(export_disparity) {
    u32 x = 4 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    u32 values[2], results[RESULT_BYTES];
    load_span(values, 2, ROW(SOURCE(src), y) + x * p.value_bytes, min(p.width - x, 4u) * p.value_bytes);
    UNROLL for (int i = 0; i < 4; i++) {
        u32 bits = p.value_bytes == 1 ? span_value(values, i, 1) : span_value(values, i, 2);
#if RESULT_BYTES < 4
        set_span_value(results, i, RESULT_BYTES, RESULT_BYTES == 1 ? ARRAY(const u8, table)[bits] : ARRAY(const u16, table)[bits]);
#else
        load_constant_words(results + RESULT_BYTES / 4 * i, RESULT_BYTES / 4, ARRAY(const u8, table) + RESULT_BYTES * bits);
#endif
    }
    store_span(results, RESULT_BYTES, ROW(TARGET(dst), y) + RESULT_BYTES * x, RESULT_BYTES * (p.width - x));
}
