// Each thread fills the holes in its own piece of the row, knowing the ends of the other pieces.
#include "stereo/disparity.h"

// Larger than any disparity, so that the smaller of two neighbours is one that exists.
#define NONE 32768

KERNEL(fill_holes) {
    SHARED i32 firsts[GROUP_WIDTH], lasts[GROUP_WIDTH];
    GLOBAL i16* row = ROW_OF(i16, TARGET(map), GROUP_X);
    u32 length = (p.width + GROUP_WIDTH - 1) / GROUP_WIDTH;
    u32 start = min(THREAD_X * length, p.width), end = min(start + length, p.width);

    i32 first = NONE, last = NONE;
    bool has_hole = false;
    for (u32 x = start; x < end; x++) {
        i32 value = row[x];
        has_hole |= value == INVALID;
        if (value != INVALID) last = value;
        if (first == NONE) first = last;
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();
    if (!has_hole) return;

    i32 before = NONE, after = NONE;
    for (i32 piece = (i32)THREAD_X - 1; piece >= 0 && before == NONE; piece--) before = lasts[piece];
    for (u32 piece = THREAD_X + 1; piece < GROUP_WIDTH && after == NONE; piece++) after = firsts[piece];
    for (u32 x = start, hole = start; x <= end; x++) {
        i32 value = x < end ? row[x] : after;
        if (value == INVALID) continue;
        i32 fill = min(before, value);
        for (; hole < x; hole++) row[hole] = fill == NONE ? INVALID : fill;
        hole = x + 1;
        before = value;
    }
}
