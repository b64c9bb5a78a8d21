// What the kernels of the dense chain share. Each reads a map `src`.
#include "stereo/disparity.wgsl"

// A group's pixels and all within reach of them.
#define REACH 6
#define TILE_WIDTH (GROUP_WIDTH + 2 * REACH)
#define TILE_AREA (TILE_WIDTH * (GROUP_HEIGHT + 2 * REACH))
#define TILE_X(i) (GROUP_X * GROUP_WIDTH + (i) % TILE_WIDTH - REACH)
#define TILE_Y(i) (GROUP_Y * GROUP_HEIGHT + (i) / TILE_WIDTH - REACH)
#define TILE_CENTER i32((THREAD_Y + REACH) * TILE_WIDTH + THREAD_X + REACH)
#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)

// The column of a pixel that does not exist.
#define NOWHERE 0xffffffffu
// Stands for a missing value, and is far above any real one.
#define ABSENT 0x100000

// Coordinates before the image have wrapped round, and so are beyond it.
fn value_at(x: u32, y: u32) -> i32 {
    if x >= p.width || y >= p.height { return ABSENT; }
    let value = load_i16<src>(ROW(src, y) + 2 * x);
    return select(value, ABSENT, value == INVALID);
}

fn within(difference: i32, limit: i32) -> bool { return abs(difference) <= limit; }
