// What the kernels of the dense chain share. Each reads a map `src`.
#include "stereo/disparity.h"

// A group's pixels and all within reach of them.
#define REACH 6
#define TILE_WIDTH (GROUP_WIDTH + 2 * REACH)
#define TILE_AREA (TILE_WIDTH * (GROUP_HEIGHT + 2 * REACH))
#define TILE_X(i) (GROUP_X * GROUP_WIDTH + (i) % TILE_WIDTH - REACH)
#define TILE_Y(i) (GROUP_Y * GROUP_HEIGHT + (i) / TILE_WIDTH - REACH)
#define TILE_CENTER ((THREAD_Y + REACH) * TILE_WIDTH + THREAD_X + REACH)
#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)
#define THREAD_INDEX (THREAD_Y * GROUP_WIDTH + THREAD_X)

// The column of a pixel that does not exist.
#define NOWHERE 0xffffffffu
// Stands for a missing value, and is far above any real one.
#define ABSENT (1 << 20)

// Coordinates before the image have wrapped round, and so are beyond it.
DEVICE i32 value_or_absent(Source src, u32 width, u32 height, u32 x, u32 y) {
    i32 value = x < width && y < height ? ROW_OF(const i16, src, y)[x] : INVALID;
    return value == INVALID ? ABSENT : value;
}

#define value_at(x, y) value_or_absent(SOURCE(src), p.width, p.height, x, y)

DEVICE bool within(i32 difference, i32 limit) { return (u32)(difference + limit) <= (u32)(2 * limit); }

// Of a word that is not 0.
DEVICE u32 highest_bit(u32 bits) { return 31 - clz(bits); }
DEVICE u32 lowest_bit(u32 bits) { return highest_bit(bits & -bits); }
