// See remap_bytes.c.
#define VALUE_BYTES 1

#include "geometry/sampler.wgsl"
#include "geometry/window.wgsl"

#define UNITS (8 / TAPS)

fn sample_unit(point: Point) -> u32 {
    let footprint = find_footprint(point);
    let first = vec2(footprint.columns.pixels[0], footprint.rows.pixels[0]);
    let is_inside = all(point.at >= vec2f(TAPS / 4)) && all(point.at < vec2f(vec2(p.src_width, p.src_height) - TAPS / 2) - 0.0625);
    if is_inside && !point.is_nan {
        var weights: array<i32, TAPS>;
        UNROLL for (var k = 0u; k < TAPS; k++) { weights[k] = i32(footprint.columns.weights[k]); }
        var sums = vec4i(1 << 21);
        UNROLL for (var r = 0; r < TAPS; r++) {
            sums += i32(footprint.rows.weights[r]) * weigh_window(ROW(src, first.y + r) + u32(first.x) * CHANNELS, weights);
        }
        return pack4xU8(vec4u(clamp(sums >> vec4(22), vec4(0), vec4(0xff))));
    }
    var unit = 0u;
    for (var c = 0u; c < CHANNELS; c++) { unit |= sample(footprint, CHANNELS, c, 0) << (8 * c); }
    return unit;
}

fn remap_bytes() {
    let x = 32 * UNITS * GROUP_X + UNITS_A_THREAD * THREAD_X; let y = GLOBAL_Y;
    if UNITS_A_THREAD * THREAD_X >= 32 * UNITS || x >= p.width || y >= p.height { return; }
    var units: array<u32, UNITS_A_THREAD>;
    for (var i = 0u; i < UNITS_A_THREAD; i++) {
        let unit = sample_unit(find_point(min(x + i, p.width - 1), y));
        UNROLL for (var k = 1u; k < UNITS_A_THREAD; k++) { units[k - 1] = units[k]; }
        units[UNITS_A_THREAD - 1] = unit;
    }
    store_units<CHANNELS>(units, ROW(dst, y) + x * CHANNELS, p.width - x);
}
