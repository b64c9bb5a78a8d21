#include "geometry/map.wgsl"

fn compact_map() {
    let x = GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    var point: Point;
    if p.map_kind == MAP_COMPACT { point = compact_point(x, y); } else { point = float_point(x, y); }
    let steps = select(vec2i(round(256 * clamp(point.at, vec2f(-32767), vec2f(32767)))), vec2i(256 * COMPACT_NAN, 0), point.is_nan);
    let to = ROW(dst, y) + 6 * x;
    store_i16<dst>(to, steps.x >> 8);
    store_i16<dst>(to + 2, steps.y >> 8);
    store_i16<dst>(to + 4, (steps.x & 0xff) | (steps.y << 8));
}
