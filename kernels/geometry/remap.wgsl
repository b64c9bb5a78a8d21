#include "geometry/sampler.wgsl"

#define PIXELS select(2u, 1u, TAPS == 4)

fn remap() {
    let first = PIXELS * GLOBAL_X; let y = GLOBAL_Y;
    if y >= p.height { return; }
    for (var x = first; x < min(first + PIXELS, p.width); x++) {
        let footprint = find_footprint(find_point(x, y));
        var words = vec4u();
        for (var c = 0u; c < p.channels; c++) {
            let value = sample(footprint, p.channels, c, p.sign) << (8 * (c * VALUE_BYTES % 4));
            words |= select(vec4u(), vec4(value), vec4u(0, 1, 2, 3) == vec4(c * VALUE_BYTES / 4));
        }
        var pixel: array<u32, VALUE_BYTES>;
        UNROLL for (var i = 0; i < VALUE_BYTES; i++) { pixel[i] = words[i]; }
        store_span<dst, VALUE_BYTES>(pixel, ROW(dst, y) + x * p.channels * VALUE_BYTES, p.channels * VALUE_BYTES);
    }
}
