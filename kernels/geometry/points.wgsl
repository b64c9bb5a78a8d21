// The source point of each output, from a map or as `FixedWarp` defines it. WGSL leaves the rounding
// of conversions and divisions open, so both are done in integers.
#include "geometry/map.wgsl"
#include "prelude/wide.wgsl"

fn nearest_float(value: Wide) -> f32 {
    let size = select(value, wide_subtract(Wide(), value), i32(value.y) < 0);
    let zeros = select(clz(size.y), 32 + clz(size.x), size.y == 0);
    let top = wide_shift_left(size, zeros % 64);
    let mantissa = top.y >> 8; let rest = (top.y & 0xff) | u32(top.x != 0);
    let bits = ((189 - zeros) << 23) + mantissa + u32(rest + (mantissa & 1) > 0x80);
    return as_float(select(bits | (value.y & 0x80000000), 0u, zeros == 64));
}

fn form_at<FORM>(x: u32, y: u32) -> f32 {
    let along = wide_multiply(Wide(p.forms[6 * FORM], p.forms[6 * FORM + 1]), widen(x));
    let down = wide_multiply(Wide(p.forms[6 * FORM + 2], p.forms[6 * FORM + 3]), widen(y));
    return nearest_float(wide_add(wide_add(along, down), Wide(p.forms[6 * FORM + 4], p.forms[6 * FORM + 5])));
}

// 1/w for a whole number w, correctly rounded. The estimate's remainder fits a word.
fn exact_reciprocal(w: f32) -> f32 {
    let bits = as_uint(w); let mantissa = (bits & 0x7fffff) | 0x800000;
    let estimate = u32(140737488355328.0f / f32(mantissa)) - 16;
    let quotient = estimate + (mantissa / 2 - estimate * mantissa) / mantissa;
    return f32(quotient) * as_float((bits & 0x80000000) | ((230 - max((bits >> 23) & 0xff, 127u)) << 23));
}

fn find_point(x: u32, y: u32) -> Point {
    if p.map_kind <= MAP_COMPACT { return map_point(x, y); }
    var w = 1.0f;
    var reciprocal = as_float(66u << 23);
    if p.map_kind == MAP_PERSPECTIVE {
        w = form_at<2>(x, y);
        reciprocal = rounded(exact_reciprocal(w));
    }
    let products = vec2(rounded(form_at<0>(x, y) * reciprocal), rounded(form_at<1>(x, y) * reciprocal));
    return Point(point_from_bits(bitcast<vec2u>(products * p.scale)).at, w == 0);
}
