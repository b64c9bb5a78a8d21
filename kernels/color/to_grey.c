#include "prelude/span.h"

#define PIXELS (16 / VALUE_BYTES)
#define PIXEL_BYTES (CHANNELS * VALUE_BYTES)

KERNEL(to_grey) {
    u32 x = PIXELS * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    u32 colors[4 * CHANNELS], greys[4];
    load_span(colors, 4 * CHANNELS, ROW(SOURCE(src), y) + x * PIXEL_BYTES, (p.width - x) * PIXEL_BYTES);
    UNROLL for (int i = 0; i < PIXELS; i++) {
        u32 sum = 1 << 14;
        UNROLL for (int c = 0; c < 3; c++) sum += p.weights[c] * span_value(colors, CHANNELS * i + c, VALUE_BYTES);
        set_span_value(greys, i, VALUE_BYTES, sum >> 15);
    }
    store_span(greys, 4, ROW(TARGET(dst), y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
}
