// The source point of each output, from a map or as `FixedWarp` defines it. WGSL leaves the rounding
// of conversions and divisions open, so both are done in integers.
#include "geometry/map.wgsl"
#include "prelude/wide.wgsl"

// Two exact parts add up with one rounding. Past 2^46, the lowest 16 bits only break ties.
fn nearest_float(value: Wide) -> f32 {
    let is_small = value.y + 0x4000 < 0x8000;
    let shortened = Wide(funnel(value.x, value.y, 16) | min(value.x & 0xffff, 1), u32(i32(value.y) >> 16));
    let bits = select(shortened, value, is_small);
    let sum = f32(i32(funnel(bits.x, bits.y, 24))) * 16777216.0 + f32(bits.x & 0xffffff);
    return rounded(sum * select(65536.0, 1.0, is_small));
}

fn form_along<FORM, N>(x: u32, step: u32, y: u32) -> array<f32, N> {
    let slope = Wide(p.forms[6 * FORM], p.forms[6 * FORM + 1]); let rise = wide_multiply(slope, widen(step));
    let down = wide_multiply(Wide(p.forms[6 * FORM + 2], p.forms[6 * FORM + 3]), widen(y));
    var sum = wide_add(wide_add(wide_multiply(slope, widen(x)), down), Wide(p.forms[6 * FORM + 4], p.forms[6 * FORM + 5]));
    var values: array<f32, N>;
    UNROLL for (var i = 0u; i < N; i++) {
        values[i] = nearest_float(sum);
        sum = wide_add(sum, rise);
    }
    return values;
}

// 1/w for a whole number w, correctly rounded. The estimate's remainder fits a word.
fn exact_reciprocal(w: f32) -> f32 {
    let bits = as_uint(w); let mantissa = (bits & 0x7fffff) | 0x800000;
    let estimate = 140737488355328.0f / f32(mantissa);
    // A second step in floats gives the quotient or one less.
    let rest = i32(mantissa / 2 - u32(estimate) * mantissa);
    let rough = u32(estimate) + u32(i32(floor(f32(rest) * estimate * as_float(80u << 23) - 0.5)));
    let quotient = rough + u32(mantissa / 2 - rough * mantissa >= mantissa);
    return f32(quotient) * as_float((bits & 0x80000000) | ((230 - max((bits >> 23) & 0xff, 127u)) << 23));
}

fn warp_point(u: f32, v: f32, reciprocal: f32) -> vec2f {
    return point_from_bits(bitcast<vec2u>(vec2(rounded(u * reciprocal), rounded(v * reciprocal)) * p.scale)).at;
}

// For N outputs `step` apart. Those past the end of the row get any point.
fn find_points<N>(x: u32, step: u32, y: u32) -> array<Point, N> {
    var points: array<Point, N>;
    if p.map_kind == MAP_COMPACT {
        UNROLL for (var i = 0u; i < N; i++) { points[i] = compact_point(min(x + step * i, p.width - 1), y); }
    } else if p.map_kind < MAP_COMPACT {
        UNROLL for (var i = 0u; i < N; i++) { points[i] = float_point(min(x + step * i, p.width - 1), y); }
    } else {
        let u = form_along<0, N>(x, step, y); let v = form_along<1, N>(x, step, y);
        if p.map_kind == MAP_AFFINE {
            UNROLL for (var i = 0u; i < N; i++) { points[i] = Point(warp_point(u[i], v[i], as_float(66u << 23)), false); }
        } else {
            let w = form_along<2, N>(x, step, y);
            UNROLL for (var i = 0u; i < N; i++) { points[i] = Point(warp_point(u[i], v[i], rounded(exact_reciprocal(w[i]))), w[i] == 0); }
        }
    }
    return points;
}
