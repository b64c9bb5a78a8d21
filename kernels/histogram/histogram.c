#include "histogram/axis.h"
#include "histogram/walk.h"

// A histogram of up to this many bins is counted in group memory first.
#define NEAR_BINS 4096

KERNEL(histogram) {
    SHARED u32 counts[NEAR_BINS];
    u32 total = p.bins[0] * p.bins[1], near_bins = total <= NEAR_BINS ? total : 0;
    for (u32 i = THREAD_X; i < near_bins; i += GROUP_WIDTH) counts[i] = 0;
    group_barrier();
    for (Walk walk = start_walk(p); walk.y < p.height; walk = advance(p, walk)) {
        u32 x = RUN * walk.run, counted[RUN];
        UNROLL for (int i = 0; i < RUN; i++) counted[i] = x + i < p.width && p.masked ? ROW(SOURCE(mask), walk.y)[x + i] : x + i < p.width;
        FIND_BINS(firsts, seconds, x, walk.y);
        UNROLL for (int i = 0; i < RUN; i++) {
            if (!counted[i] || firsts[i] + seconds[i] >= NO_BIN) continue;
            if (near_bins) atomic_add(&counts[firsts[i] * p.bins[1] + seconds[i]], 1u);
            else atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(firsts[i], seconds[i])), 1u);
        }
    }
    group_barrier();
    for (u32 i = THREAD_X; i < near_bins; i += GROUP_WIDTH) {
        if (counts[i]) atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(i / p.bins[1], i % p.bins[1])), counts[i]);
    }
}
