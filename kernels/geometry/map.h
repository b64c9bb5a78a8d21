// The kinds of coordinates, and how those in memory are read.
#include "geometry/units.h"

#define MAP_PLANES 0
#define MAP_PAIRS 1
#define MAP_COMPACT 2
#define MAP_AFFINE 3
#define MAP_PERSPECTIVE 4

#define COMPACT_NAN (-32768)
#define NO_POINT make_float2(as_float(0x7fc00000u), 0)

// For pairs, `map_y` is `map_x` from its second value on.
DEVICE float2 float_point(u32 kind, Source map_x, Source map_y, u32 x, u32 y) {
    u32 step = kind == MAP_PAIRS ? 8 : 4;
    u32 column = load_value(steps_from(ROW(map_x, y), x, step), 4), row = load_value(steps_from(ROW(map_y, y), x, step), 4);
    return make_float2(as_float(column), as_float(row));
}

DEVICE float2 compact_point(Source map, u32 x, u32 y) {
    const GLOBAL u8* at = steps_from(ROW(map, y), x, 6);
    i32 column = (i16)load_value(at, 2), row = (i16)load_value(at + 2, 2), fractions = load_value(at + 4, 2);
    float2 point = make_float2((f32)(256 * column + (fractions & 0xff)) / 256, (f32)(256 * row + (fractions >> 8)) / 256);
    return column == COMPACT_NAN ? NO_POINT : point;
}
