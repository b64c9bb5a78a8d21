// The source point of each output, from a map or as `FixedWarp` defines it. WGSL leaves the rounding
// of conversions and divisions open, so both are done in integers.
#include "geometry/map.wgsl"
#include "prelude/wide.wgsl"

// Two exact parts add up with one rounding.
fn float_of_parts(upper: i32, lower: u32, unit: f32) -> f32 { return rounded(f32(upper) * (16777216 * unit) + f32(lower & 0xffffff) * unit); }

// Past 2^46, the lowest 16 bits only break ties.
fn is_short(value: Wide) -> bool { return value.y + 0x4000 < 0x8000; }
fn short_float(value: Wide) -> f32 { return float_of_parts(i32(funnel(value.x, value.y, 24)), value.x, 1); }
fn long_float(value: Wide) -> f32 { return float_of_parts(i32(value.y) >> 8, funnel(value.x, value.y, 16) | min(value.x & 0xffff, 1), 65536); }

fn form_along<FORM, N>(x: u32, step: u32, y: u32) -> array<f32, N> {
    let slope = Wide(p.forms[6 * FORM], p.forms[6 * FORM + 1]); let rise = wide_multiply(slope, widen(step));
    let down = wide_multiply(Wide(p.forms[6 * FORM + 2], p.forms[6 * FORM + 3]), widen(y));
    var sums: array<Wide, N>;
    sums[0] = wide_add(wide_add(wide_multiply(slope, widen(x)), down), Wide(p.forms[6 * FORM + 4], p.forms[6 * FORM + 5]));
    UNROLL for (var i = 1u; i < N; i++) { sums[i] = wide_add(sums[i - 1], rise); }
    var values: array<f32, N>;
    var any_short = false;
    UNROLL for (var i = 0u; i < N; i++) { values[i] = long_float(sums[i]); any_short |= is_short(sums[i]); }
    if any_short {
        UNROLL for (var i = 0u; i < N; i++) { values[i] = select(values[i], short_float(sums[i]), is_short(sums[i])); }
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
    return clamp(vec2(rounded(u * reciprocal), rounded(v * reciprocal)) * p.scale, vec2(-16777216.0), vec2(16777216.0));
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
