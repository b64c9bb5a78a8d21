// A small image takes about as long as a launch, so this needs none to clear its output. Groups add
// up in `tallies`, whose bits above `count_bits` count the groups. The last to reach a bin has its
// total, and leaves 0 for the next launch. With no `count_bits`, groups add to a cleared output.
#include "histogram/walk.h"
#include "prelude/span.h"

#define VALUES 256
#define LOADS 4

KERNEL(histogram_bytes) {
    SHARED u32 by_value[VALUES], by_bin[VALUES];
    u32 bin = ARRAY(const u32, table)[THREAD_X];
    by_value[THREAD_X] = by_bin[THREAD_X] = 0;
    group_barrier();
    for (Walk walk = start_walk(p); walk.y < p.height;) {
        u32 words[LOADS][4], bytes[LOADS];
        UNROLL for (int k = 0; k < LOADS; k++) {
            bytes[k] = walk.y < p.height ? p.width - 16 * walk.run : 0;
            if (bytes[k]) load_span(words[k], 4, ROW(SOURCE(src), walk.y) + 16 * walk.run, bytes[k]);
            walk = advance(p, walk);
        }
        UNROLL for (int k = 0; k < LOADS; k++) {
            if (bytes[k] >= 16) {
                UNROLL for (int i = 0; i < 16; i++) atomic_add(&by_value[span_value(words[k], i, 1)], 1u);
                continue;
            }
            NO_UNROLL for (u32 i = 0; i < bytes[k]; i++) {
                atomic_add(&by_value[byte_of(words[k][0], 0)], 1u);
                UNROLL for (int j = 0; j < 4; j++) words[k][j] = funnel(words[k][j], words[k][min(j + 1, 3)], 8);
            }
        }
    }
    group_barrier();
    if (bin < p.bins) atomic_add(&by_bin[bin], by_value[THREAD_X]);
    group_barrier();
    if (THREAD_X >= p.bins) return;
    u32 count = by_bin[THREAD_X];
    GLOBAL u32* entry = (GLOBAL u32*)(ARRAY(u8, dst) + (u64)THREAD_X * p.stride);
    if (p.count_bits == 0) {
        atomic_add(entry, count);
        return;
    }
    GLOBAL u32* tally = ARRAY(u32, tallies) + THREAD_X;
    u32 one_group = 1u << p.count_bits, before = atomic_add(tally, one_group + count);
    if (before >> p.count_bits == p.groups - 1) {
        *entry = (before & (one_group - 1)) + count;
        *tally = 0;
    }
}
