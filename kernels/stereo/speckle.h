// The speckle filter's regions are trees of pixel numbers. A parent is never above its child, and a
// root is its own parent. `sizes` is non-zero only for the root of a region inside one tile.

#define TILE 32

DEVICE bool are_joined(i32 a, i32 b, i32 invalid, u32 max_step) {
    return a != invalid && b != invalid && (u32)max(a - b, b - a) <= max_step;
}

// `unite` may run in many threads at once: one that finds its root taken goes on from the new parent.
// It reads by atomics, since others write meanwhile. `find_root` is for trees that stand still.
#define DEFINE_UNION_FIND(SPACE) \
    DEVICE u32 find_root(const SPACE u32* parents, u32 pixel) { \
        for (u32 parent; (parent = parents[pixel]) != pixel;) pixel = parent; \
        return pixel; \
    } \
    DEVICE u32 find_changing_root(SPACE u32* parents, u32 pixel) { \
        for (u32 parent; (parent = atomic_or(parents + pixel, 0u)) != pixel;) pixel = parent; \
        return pixel; \
    } \
    DEVICE void unite(SPACE u32* parents, u32 a, u32 b) { \
        while ((a = find_changing_root(parents, a)) != (b = find_changing_root(parents, b))) { \
            u32 lower = min(a, b), upper = max(a, b); \
            a = atomic_min(parents + upper, lower); \
            b = lower; \
        } \
    }
