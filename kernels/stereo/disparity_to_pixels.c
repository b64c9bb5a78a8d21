#include "stereo/disparity.h"

KERNEL(disparity_to_pixels) {
    u32 x = 4 * GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    u32 values[VALUE_BYTES], pixels[4];
    load_span(values, VALUE_BYTES, ROW(SOURCE(src), y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
    UNROLL for (int i = 0; i < 4; i++) {
        i32 value = span_disparity(values, i, VALUE_BYTES);
        pixels[i] = value == INVALID ? p.invalid_bits : as_uint((f32)value * p.pixels_per_step);
    }
    store_span(pixels, 4, ROW(TARGET(dst), y) + 4 * x, 4 * (p.width - x));
}
