// The speckle filter's regions are trees of pixel numbers. A parent is never above its child, and a
// root is its own parent. `sizes` is non-zero only for the root of a region inside one tile.

#define TILE 32

DEVICE bool are_joined(i32 a, i32 b, i32 invalid, u32 max_step) {
    return a != invalid && b != invalid && (u32)max(a - b, b - a) <= max_step;
}

// It may run in many threads at once: it hangs the higher pixel from the lower, and goes on with the
// parent that this displaced. In its one flat loop, the threads of a warp stay together.
#define DEFINE_UNITE(SPACE) \
    DEVICE void unite(SPACE u32* parents, u32 a, u32 b) { \
        while (a != b) { \
            u32 lower = min(a, b), upper = max(a, b), displaced = atomic_min(parents + upper, lower); \
            a = displaced == upper ? lower : displaced; \
            b = lower; \
        } \
    }
