#include "stereo/dense.h"

KERNEL(dense_smooth) {
    SHARED i32 tile[TILE_AREA];
    for (u32 i = THREAD_INDEX; i < TILE_AREA; i += THREADS) tile[i] = value_at(TILE_X(i), TILE_Y(i));
    group_barrier();
    const u32 x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;

    const LOCAL i32* center = tile + TILE_CENTER;
    const i32 value = center[0];
    i32 sum = 0, count = 1;
    UNROLL for (int dy = 0; dy <= REACH; dy += 2) {
        UNROLL for (int dx = -REACH; dx <= REACH; dx += 2) {
            const int offset = dy * TILE_WIDTH + dx;
            if (offset <= 0) continue;
            i32 ahead = center[offset] - value, behind = center[-offset] - value;
            bool flat = within(ahead, p.near) & within(behind, p.near) & within(ahead + behind, p.jump);
            sum += flat ? ahead + behind : 0;
            count += flat ? 2 : 0;
        }
    }
    // Raised by `jump`, the mean is not negative, so division rounds it down.
    i32 mean = value - p.jump + (i32)((u32)(sum + p.jump * count + count / 2) / (u32)count);
    i32 match = ROW_OF(const i16, SOURCE(matched), y)[x];
    ROW_OF(i16, TARGET(dst), y)[x] = value == ABSENT ? INVALID : mean;
    ROW(TARGET(measured), y)[x] = match != INVALID && within(mean - match, p.near) ? 255 : 0;
}
