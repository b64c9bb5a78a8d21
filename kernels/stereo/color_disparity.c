#include "stereo/disparity.h"

#define OPAQUE_BLACK 0xff000000

KERNEL(color_disparity) {
    u32 x = 8 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    u32 values[2 * VALUE_BYTES], colors[8];
    load_span(values, 2 * VALUE_BYTES, ROW(SOURCE(src), y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
    UNROLL for (int i = 0; i < 8; i++) {
        i32 value = span_disparity(values, i, VALUE_BYTES);
        u32 color = load_constant(ARRAY(const u32, palette) + clamp(value - p.lowest_step, 0, p.step_count));
        colors[i] = value == INVALID ? OPAQUE_BLACK : color;
    }
    store_span(colors, 8, ROW(TARGET(dst), y) + 4 * x, 4 * (p.width - x));
}
