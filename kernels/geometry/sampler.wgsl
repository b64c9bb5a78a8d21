// See sampler.h.
#include "geometry/points.wgsl"
#include "geometry/units.wgsl"
#include "prelude/border.wgsl"

struct AxisTaps { pixels: array<i32, TAPS>, weights: array<u32, TAPS> }
struct Footprint { columns: AxisTaps, rows: AxisTaps, is_constant: bool }

fn find_taps(coordinate: f32, side: i32) -> AxisTaps {
    var taps: AxisTaps;
#if TAPS == 1
    let base = i32(round(coordinate));
#elif VALUE_BYTES == 4
    let base = i32(floor(coordinate)); let t = rounded(coordinate - floor(coordinate)); let u = rounded(1 - t);
#if TAPS == 2
    let weights = vec2(u, t);
#else
    let weights = vec4(-0.75 * t * u * u, u * (1 + t - 1.25 * t * t), t * (1 + u - 1.25 * u * u), -0.75 * u * t * t);
#endif
    UNROLL for (var k = 0; k < TAPS; k++) { taps.weights[k] = as_uint(weights[k]); }
#else
    let steps = i32(round(2048 * rounded(coordinate - trunc(coordinate))));
    let base = i32(coordinate) + (steps >> 11); let fraction = u32(steps & 2047);
#if TAPS == 2
    let unit = select(16u, 1u, VALUE_BYTES == 1);
    taps.weights = array(unit * (2048 - fraction), unit * fraction);
#else
    UNROLL for (var k = 0u; k < TAPS; k++) { taps.weights[k] = word_at<table>(4 * fraction + k); }
#endif
#endif
    UNROLL for (var k = 0; k < TAPS; k++) { taps.pixels[k] = base - TAPS / 4 + k; }
    if (taps.pixels[0] < 0) | (taps.pixels[TAPS - 1] >= side) {
        UNROLL for (var k = 0; k < TAPS; k++) { taps.pixels[k] = border_index(taps.pixels[k], side, p.border); }
    }
    return taps;
}

fn find_footprint(point: Point) -> Footprint {
    let columns = find_taps(point.at.x, p.src_width); let rows = find_taps(point.at.y, p.src_height);
    var common_bits = vec2i(-1);
    UNROLL for (var k = 0; k < TAPS; k++) { common_bits &= vec2(columns.pixels[k], rows.pixels[k]); }
    return Footprint(columns, rows, point.is_nan || (common_bits.x | common_bits.y) < 0);
}

fn sample(at: Footprint, channels: u32, channel: u32, sign_bit: u32) -> u32 {
    let outside = p.border_values[channel];
    var values: array<array<u32, TAPS>, TAPS>;
    UNROLL for (var r = 0; r < TAPS; r++) {
        UNROLL for (var k = 0; k < TAPS; k++) {
            let pixel = vec2(at.columns.pixels[k], at.rows.pixels[r]); let inside = vec2u(max(pixel, vec2(0)));
            let value = load_value<VALUE_BYTES>(ROW(src, inside.y) + (inside.x * channels + channel) * VALUE_BYTES);
            values[r][k] = select(value, outside, (pixel.x | pixel.y) < 0);
        }
    }
#if TAPS == 1
    let result = values[0][0];
#elif VALUE_BYTES == 4
    var sum = 0.0f;
    UNROLL for (var r = 0; r < TAPS; r++) {
        var row_sum = 0.0f;
        UNROLL for (var k = 0; k < TAPS; k++) { row_sum = add_weighed(row_sum, at.columns.weights[k], values[r][k]); }
        sum = add_weighed(sum, at.rows.weights[r], as_uint(row_sum));
    }
    let result = as_uint(sum);
#else
    var sum = select(1i << 14, 1i << 21, VALUE_BYTES == 1);
    UNROLL for (var r = 0; r < TAPS; r++) {
        var row_sum = select((1i << 14) - (1i << 30), 0i, VALUE_BYTES == 1);
        UNROLL for (var k = 0; k < TAPS; k++) { row_sum += i32(at.columns.weights[k] * (values[r][k] ^ sign_bit)); }
        sum += i32(at.rows.weights[r]) * (row_sum >> select(15u, 0u, VALUE_BYTES == 1));
    }
    let result = u32(select(clamp((sum >> 15) + 0x8000, 0, 0xffff), clamp(sum >> 22, 0, 0xff), VALUE_BYTES == 1)) ^ sign_bit;
#endif
    return select(result, outside, at.is_constant);
}
