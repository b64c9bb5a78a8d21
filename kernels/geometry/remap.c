#include "geometry/points.h"
#include "geometry/sampler.h"

#define PIXELS (TAPS == 4 ? 1 : 2)

KERNEL(remap) {
    u32 x = 32 * PIXELS * GROUP_X + THREAD_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    float2 points[PIXELS];
    find_points(points, PIXELS, p, SOURCE(map_x), SOURCE(map_y), x, y);
    Footprint footprints[PIXELS];
    UNROLL for (int i = 0; i < PIXELS; i++) footprints[i] = find_footprint(p, points[i], ARRAY(const u32, table));
    NO_UNROLL for (u32 c = 0; c < p.channels; c++) {
        u32 values[PIXELS];
        UNROLL for (int i = 0; i < PIXELS; i++) {
            values[i] = sample(p, SOURCE(src), footprints + i, p.channels, c, VALUE_BYTES == 2 ? p.sign : 0);
        }
        UNROLL for (int i = 0; i < PIXELS; i++) {
            if (x + 32 * i >= p.width) continue;
            u32 index = (x + 32 * i) * p.channels + c;
            if (VALUE_BYTES == 1) ROW_OF(u8, TARGET(dst), y)[index] = values[i];
            if (VALUE_BYTES == 2) ROW_OF(u16, TARGET(dst), y)[index] = values[i];
            if (VALUE_BYTES == 4) ROW_OF(u32, TARGET(dst), y)[index] = values[i];
        }
    }
}
