#include "stereo/disparity.wgsl"

#define OPAQUE_BLACK 0xff000000

fn color_disparity() {
    let x = 8 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let values = load_span<src, 2 * VALUE_BYTES>(ROW(src, y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
    var colors: array<u32, 8>;
    UNROLL for (var i = 0; i < 8; i++) {
        let value = span_disparity(values, i, VALUE_BYTES);
        let color = word_at<palette>(u32(clamp(value - p.lowest_step, 0, p.step_count)));
        colors[i] = select(color, OPAQUE_BLACK, value == INVALID);
    }
    store_span<dst, 8>(colors, ROW(dst, y) + 4 * x, 4 * (p.width - x));
}
