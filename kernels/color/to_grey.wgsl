#include "prelude/span.wgsl"

#define PIXELS (16 / VALUE_BYTES)
#define PIXEL_BYTES (CHANNELS * VALUE_BYTES)

fn to_grey() {
    let x = PIXELS * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let colors = load_span<src, 4 * CHANNELS>(ROW(src, y) + x * PIXEL_BYTES, (p.width - x) * PIXEL_BYTES);
    var greys: array<u32, 4>;
    UNROLL for (var i = 0; i < PIXELS; i++) {
        var sum = 1u << 14;
        UNROLL for (var c = 0; c < 3; c++) { sum += p.weights[c] * span_value(colors, CHANNELS * i + c, VALUE_BYTES); }
        set_span_value(greys, i, VALUE_BYTES, sum >> 15);
    }
    store_span<dst, 4>(greys, ROW(dst, y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
}
