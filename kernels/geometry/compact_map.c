#include "geometry/map.h"

DEVICE i32 to_256ths(f32 coordinate) { return (i32)rint(256 * fmin(fmax(coordinate, -32767.0f), 32767.0f)); }

KERNEL(compact_map) {
    u32 x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    float2 point = p.map_kind == MAP_COMPACT ? compact_point(SOURCE(map_x), x, y)
                                             : float_point(p.map_kind, SOURCE(map_x), SOURCE(map_y), x, y);
    bool is_nan = isnan(point.x) || isnan(point.y);
    i32 column = is_nan ? 256 * COMPACT_NAN : to_256ths(point.x), row = is_nan ? 0 : to_256ths(point.y);
    GLOBAL i16* to = ROW_OF(i16, TARGET(dst), y) + 3 * x;
    to[0] = column >> 8, to[1] = row >> 8, to[2] = (column & 0xff) | row << 8;
}
