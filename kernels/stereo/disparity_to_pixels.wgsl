#include "stereo/disparity.wgsl"

fn disparity_to_pixels() {
    let x = 4 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let values = load_span<src, VALUE_BYTES>(ROW(src, y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
    var pixels: array<u32, 4>;
    UNROLL for (var i = 0; i < 4; i++) {
        let value = span_disparity(values, i, VALUE_BYTES);
        pixels[i] = select(as_uint(f32(value) * p.pixels_per_step), p.invalid_bits, value == INVALID);
    }
    store_span<dst, 4>(pixels, ROW(dst, y) + 4 * x, 4 * (p.width - x));
}
