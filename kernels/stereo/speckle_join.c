#include "stereo/speckle.h"

DEFINE_UNION_FIND(GLOBAL)

// Only such roots get new parents here, so any other pixel still points to its own.
DEVICE u32 root_in_tile(const GLOBAL u32* parents, const GLOBAL u32* sizes, u32 pixel) {
    return sizes[pixel] > 0 ? pixel : parents[pixel];
}

KERNEL(speckle_join) {
    const u32 across = THREAD_Y, down = 1 - across;
    u32 x = TILE * GROUP_X + down * THREAD_X, y = TILE * GROUP_Y + across * THREAD_X;
    if (x >= p.width || y >= p.height || x < across || y < down) return;
    Source map = SOURCE(map);
    i32 value = ROW_OF(const i16, map, y)[x], neighbour = ROW_OF(const i16, map, y - down)[x - across];
    if (!are_joined(value, neighbour, p.invalid, p.max_step)) return;

    GLOBAL u32* parents = ARRAY(u32, parents);
    const GLOBAL u32* sizes = ARRAY(const u32, sizes);
    u32 pixel = y * p.width + x;
    u32 a = root_in_tile(parents, sizes, pixel), b = root_in_tile(parents, sizes, pixel - down * p.width - across);
    // Two regions that both stay need not be united, which keeps the trees shallow.
    if (min(sizes[a], sizes[b]) <= p.max_size) unite(parents, a, b);
}
