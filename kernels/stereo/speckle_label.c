// Pixels that are joined along a row form a run, found from a bit mask. Only runs are united.
#include "prelude/lanes.h"
#include "stereo/speckle.h"

#define ROWS (TILE / GROUP_HEIGHT)

DEFINE_UNITE(LOCAL)

DEVICE u32 find_root(const LOCAL u32* tree, u32 pixel) {
    for (u32 parent; (parent = tree[pixel]) != pixel;) pixel = parent;
    return pixel;
}

DEVICE u32 start_of_run(u32 at, u32 joined_left) { return at - clz(~joined_left << (31 - at % TILE)); }

KERNEL(speckle_label) {
    SHARED u32 tree[TILE * TILE], counts[TILE * TILE], joined_left[TILE];
    SHARED i32 values[TILE * TILE];
    DECLARE_LANES(lanes);
    const u32 column = THREAD_X, x = GLOBAL_X, top = TILE * GROUP_Y;

    UNROLL for (u32 i = 0; i < ROWS; i++) {
        u32 row = ROWS * THREAD_Y + i;
        bool inside = x < p.width && top + row < p.height;
        values[TILE * row + column] = inside ? ROW_OF(const i16, SOURCE(map), top + row)[x] : p.invalid;
        counts[TILE * row + column] = 0;
    }
    group_barrier();

    u32 run[ROWS], joined_up[ROWS];
    UNROLL for (u32 i = 0; i < ROWS; i++) {
        u32 row = ROWS * THREAD_Y + i, at = TILE * row + column;
        u32 left = lanes_ballot(lanes, column > 0 && are_joined(values[at], values[at - 1], p.invalid, p.max_step));
        joined_up[i] = lanes_ballot(lanes, row > 0 && are_joined(values[at], values[at - TILE], p.invalid, p.max_step));
        run[i] = start_of_run(at, left);
        tree[at] = run[i];
        if (column == 0) joined_left[row] = left;
    }
    group_barrier();

    UNROLL for (u32 i = 0; i < ROWS; i++) {
        u32 row = ROWS * THREAD_Y + i, at = TILE * row + column;
        lanes_rejoin();
        if (row == 0) continue;
        u32 left_neighbour_does_it = joined_up[i] << 1 & joined_left[row] & joined_left[row - 1];
        if ((joined_up[i] & ~left_neighbour_does_it) >> column & 1) unite(tree, run[i], start_of_run(at - TILE, joined_left[row - 1]));
    }
    group_barrier();

    u32 root[ROWS];
    UNROLL for (u32 i = 0; i < ROWS; i++) {
        u32 row = ROWS * THREAD_Y + i, at = TILE * row + column;
        lanes_rejoin();
        root[i] = find_root(tree, run[i]);
        lanes_rejoin();
        bool ends_run = (joined_left[row] >> column & 2) == 0;
        if (ends_run) atomic_add(counts + root[i], at - run[i] + 1);
    }
    group_barrier();

    UNROLL for (u32 i = 0; i < ROWS; i++) {
        u32 row = ROWS * THREAD_Y + i;
        if (x >= p.width || top + row >= p.height) continue;
        u32 pixel = (top + row) * p.width + x;
        ARRAY(u32, parents)[pixel] = (top + root[i] / TILE) * p.width + x - column + root[i] % TILE;
        ARRAY(u32, sizes)[pixel] = counts[TILE * row + column];
    }
}
