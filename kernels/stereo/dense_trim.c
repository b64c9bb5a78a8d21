#include "stereo/dense.h"
#include "stereo/guide.h"

KERNEL(dense_trim) {
    // The guide's colour, and the value.
    SHARED uint2 tile[TILE_AREA];
    SHARED u32 table[TABLE_WORDS];
    if (THREAD_INDEX < TABLE_WORDS) table[THREAD_INDEX] = ARRAY(const u32, likeness)[THREAD_INDEX];
    for (u32 i = THREAD_INDEX; i < TILE_AREA; i += THREADS) {
        u32 x = TILE_X(i), y = TILE_Y(i);
        tile[i] = make_uint2(guide_color(SOURCE(guide), p.channels, min(x, p.width - 1), min(y, p.height - 1)), value_at(x, y));
    }
    group_barrier();
    if (GLOBAL_X >= p.width || GLOBAL_Y >= p.height) return;

    const LOCAL uint2* center = tile + TILE_CENTER;
    const u32 color = center[0].x;
    const i32 value = center[0].y;
    // The weight of the pixels that are farther away, less that of the others.
    i32 balance = 0;
    UNROLL for (int dy = -REACH; dy <= REACH; dy += 2) {
        UNROLL for (int dx = -REACH; dx <= REACH; dx += 2) {
            uint2 entry = center[dy * TILE_WIDTH + dx];
            i32 weight = ((const LOCAL u8*)table)[bytes_distance(entry.x, color)];
            balance += weight * ((i32)entry.y < value - p.jump ? 1 : entry.y == ABSENT ? 0 : -1);
        }
    }
    bool ends_hole = GLOBAL_X >= 3 && center[-1].y == ABSENT && center[-2].y == ABSENT && center[-3].y == ABSENT;
    ROW_OF(i16, TARGET(dst), GLOBAL_Y)[GLOBAL_X] = value == ABSENT || ends_hole || balance > 0 ? INVALID : value;
}
