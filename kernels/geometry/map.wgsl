// The kinds of coordinates, and how those in memory are read.

#define MAP_PLANES 0
#define MAP_PAIRS 1
#define MAP_COMPACT 2
#define MAP_AFFINE 3
#define MAP_PERSPECTIVE 4

#define COMPACT_NAN (-32768)

// Drivers may assume that floats are finite, so `at` always is: it is clamped to ±2^24.
struct Point { at: vec2f, is_nan: bool }

fn point_from_bits(bits: vec2u) -> Point {
    let sizes = bits & vec2(0x7fffffffu);
    return Point(bitcast<vec2f>((bits ^ sizes) | min(sizes, vec2(0x4b800000u))), max(sizes.x, sizes.y) > 0x7f800000);
}

fn compact_point(x: u32, y: u32) -> Point {
    let at = ROW(map_x, y) + 6 * x;
    let whole = vec2(load_i16<map_x>(at), load_i16<map_x>(at + 2)); let fractions = i32(load_u16<map_x>(at + 4));
    return Point(vec2f(256 * whole + vec2(fractions & 0xff, fractions >> 8)) * (1.0f / 256), whole.x == COMPACT_NAN);
}

// For pairs, `map_y` is `map_x` from its second value on.
fn float_point(x: u32, y: u32) -> Point {
    let offset = x * select(4u, 8u, p.map_kind == MAP_PAIRS);
    return point_from_bits(vec2(load_u32<map_x>(ROW(map_x, y) + offset), load_u32<map_y>(ROW(map_y, y) + offset)));
}
