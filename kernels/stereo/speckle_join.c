#include "stereo/speckle.h"

DEFINE_UNITE(GLOBAL)

// Only the roots of a tile's regions get new parents here, so any other pixel still points to its own.
DEVICE u32 root_in_tile(const GLOBAL u32* parents, const GLOBAL u32* sizes, u32 pixel) {
    return sizes[pixel] > 0 ? pixel : parents[pixel];
}

// It shortens the way as it goes, or a long, thin region would become a chain of all its parts. It reads
// by atomics, since others write meanwhile.
DEVICE u32 find_root(GLOBAL u32* parents, u32 pixel) {
    u32 parent = atomic_or(parents + pixel, 0u);
    while (parent != pixel) {
        u32 grandparent = atomic_or(parents + parent, 0u);
        if (grandparent != parent) atomic_min(parents + pixel, grandparent);
        pixel = parent, parent = grandparent;
    }
    return pixel;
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
    if (min(sizes[a], sizes[b]) > p.max_size) return;
    u32 root = find_root(parents, a);
    if (p.flattens) {
        atomic_min(parents + a, root);
        atomic_min(parents + b, root);
    } else {
        unite(parents, root, find_root(parents, b));
    }
}
