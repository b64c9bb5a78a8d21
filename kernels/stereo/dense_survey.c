// For each 32 pixels of a row, `sides` gets three words: a bit for each valid pixel, the column of the
// last valid pixel before them, and that of the first after them.
#include "stereo/dense.h"

KERNEL(dense_survey) {
    SHARED u32 firsts[GROUP_WIDTH], lasts[GROUP_WIDTH];
    const u32 y = GROUP_X, blocks = (p.width + 31) / 32, length = (blocks + GROUP_WIDTH - 1) / GROUP_WIDTH;
    const u32 start = min(THREAD_X * length, blocks), end = min(start + length, blocks);
    GLOBAL u32* sides = ROW_OF(u32, TARGET(sides), y);

    u32 first = NOWHERE, last = NOWHERE;
    for (u32 block = start; block < end; block++) {
        u32 bits = 0;
        UNROLL for (u32 i = 0; i < 32; i++) bits |= (u32)(value_at(32 * block + i, y) != ABSENT) << i;
        sides[3 * block] = bits;
        if (bits == 0) continue;
        first = min(first, 32 * block + lowest_bit(bits));
        last = 32 * block + highest_bit(bits);
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();

    u32 before = NOWHERE, after = NOWHERE;
    for (u32 piece = THREAD_X; piece > 0 && before == NOWHERE; piece--) before = lasts[piece - 1];
    for (u32 piece = THREAD_X + 1; piece < GROUP_WIDTH && after == NOWHERE; piece++) after = firsts[piece];
    for (u32 block = start; block < end; block++) {
        sides[3 * block + 1] = before;
        if (sides[3 * block] != 0) before = 32 * block + highest_bit(sides[3 * block]);
    }
    for (u32 next = end; next > start; next--) {
        u32 block = next - 1;
        sides[3 * block + 2] = after;
        if (sides[3 * block] != 0) after = 32 * block + lowest_bit(sides[3 * block]);
    }
    if (THREAD_X != 0) return;

    // `after` is now the row's first valid pixel.
    i32 rise = 0, run = 0;
    for (u32 i = 0; i < 32 && after != NOWHERE; i++) {
        i32 here = value_at(after + i, y), ahead = value_at(after + i + 4, y);
        if (here == ABSENT || ahead == ABSENT) continue;
        if (!within(ahead - here, p.jump)) break;
        rise += ahead - here;
        run += 4;
    }
    ROW_OF(i32, TARGET(slopes), y)[0] = rise;
    ROW_OF(i32, TARGET(slopes), y)[1] = run;
}
