#include "histogram/axis.h"
#include "histogram/walk.h"

// Bins are counted in the slots of group memory first. Where there are more bins than slots, a slot
// goes to the first that asks, whose page number plus 1 then stands above the count. A group counts
// at most 2^18 pixels.
#define SLOTS 4096
#define COUNT_BITS 19
// Keeps bins that are a power of two apart from wanting the same slots.
#define PAGE_SKEW 1021

// Whether the bin has its slot.
DEVICE bool count_near(LOCAL u32* counts, u32 bin, bool is_shared) {
    if (!is_shared) {
        atomic_add(counts + bin, 1u);
        return true;
    }
    u32 page = bin / SLOTS;
    LOCAL u32* slot = counts + (bin + PAGE_SKEW * page) % SLOTS;
    u32 owner = atomic_cmpxchg(slot, 0u, (page + 1) << COUNT_BITS) >> COUNT_BITS;
    if (owner != 0 && owner != page + 1) return false;
    atomic_add(slot, 1u);
    return true;
}

KERNEL(histogram) {
    SHARED u32 counts[SLOTS];
    u32 total = p.bins[0] * p.bins[1], slots = min(total, (u32)SLOTS);
    for (u32 i = THREAD_X; i < slots; i += GROUP_WIDTH) counts[i] = 0;
    group_barrier();
    for (Walk walk = start_walk(p); walk.y < p.height; walk = advance(p, walk)) {
        u32 x = RUN * walk.run, counted[RUN];
        UNROLL for (int i = 0; i < RUN; i++) counted[i] = x + i < p.width && p.masked ? ROW(SOURCE(mask), walk.y)[x + i] : x + i < p.width;
        FIND_BINS(firsts, seconds, x, walk.y);
        UNROLL for (int i = 0; i < RUN; i++) {
            if (!counted[i] || firsts[i] + seconds[i] >= NO_BIN) continue;
            if (count_near(counts, firsts[i] * p.bins[1] + seconds[i], total > SLOTS)) continue;
            atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(firsts[i], seconds[i])), 1u);
        }
    }
    group_barrier();
    for (u32 i = THREAD_X; i < slots; i += GROUP_WIDTH) {
        u32 count = counts[i] % (1u << COUNT_BITS), page = max(counts[i] >> COUNT_BITS, 1u) - 1;
        u32 bin = page * SLOTS + (i - PAGE_SKEW * page) % SLOTS;
        if (count) atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(bin / p.bins[1], bin % p.bins[1])), count);
    }
}
