#include "histogram/axis.h"
#include "histogram/walk.h"

// Bins are counted in the slots of group memory first. Where there are more bins than slots, a slot
// goes to the first that asks, whose page number plus 1 then stands above the count. A group counts
// at most 2^18 pixels.
#define SLOTS 4096
#define COUNT_BITS 19
// Keeps bins that are a power of two apart from wanting the same slots.
#define PAGE_SKEW 1021

// Spreads bins that lie a power of two apart over the banks. It undoes itself.
DEVICE u32 scatter(u32 slot) { return slot ^ (slot / 32 % 32); }

// Whether the bin has its slot. The first to count there takes it, and any other bin takes its count back.
DEVICE bool count_in_shared_slot(LOCAL u32* counts, u32 bin) {
    u32 page = bin / SLOTS;
    LOCAL u32* slot = counts + scatter((bin + PAGE_SKEW * page) % SLOTS);
    u32 seen = atomic_add(slot, 1u);
    if (seen >> COUNT_BITS == 0) {
        // Neighbours often come together. Looking again spares them the way to device memory.
        atomic_or(slot, seen == 0 ? (page + 1) << COUNT_BITS : 0);
        seen = atomic_or(slot, 0u);
    }
    if (seen >> COUNT_BITS == page + 1) return true;
    atomic_add(slot, ~0u);
    return false;
}

KERNEL(histogram) {
    // Pixels that do not count go to one more slot, which is cheaper than a branch.
    SHARED u32 counts[SLOTS + 1];
    u32 total = p.bins[0] * p.bins[1], slots = min((total + 31) & ~31u, (u32)SLOTS);
    for (u32 i = THREAD_X; i < slots; i += GROUP_WIDTH) counts[i] = 0;
    if (THREAD_X == 0) counts[SLOTS] = 0;
    group_barrier();
    for (Walk walk = start_walk(p); walk.y < p.height; walk = advance(p, walk)) {
        u32 x = RUN * walk.run, counted[RUN], bins[RUN];
        UNROLL for (int i = 0; i < RUN; i++) counted[i] = x + i < p.width;
        if (p.masked) {
            UNROLL for (int i = 0; i < RUN; i++) if (counted[i]) counted[i] = ROW(SOURCE(mask), walk.y)[x + i];
        }
        FIND_BINS(firsts, seconds, x, walk.y);
        UNROLL for (int i = 0; i < RUN; i++) {
            bins[i] = counted[i] && firsts[i] + seconds[i] < NO_BIN ? firsts[i] * p.bins[1] + seconds[i] : NO_BIN;
        }
        if (total <= SLOTS) {
            UNROLL for (int i = 0; i < RUN; i++) atomic_add(counts + scatter(min(bins[i], (u32)SLOTS)), 1u);
            continue;
        }
        UNROLL for (int i = 0; i < RUN; i++) {
            if (bins[i] == NO_BIN || count_in_shared_slot(counts, bins[i])) continue;
            atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(firsts[i], seconds[i])), 1u);
        }
    }
    group_barrier();
    for (u32 i = THREAD_X; i < slots; i += GROUP_WIDTH) {
        u32 count = counts[i] % (1u << COUNT_BITS), page = max(counts[i] >> COUNT_BITS, 1u) - 1;
        u32 bin = page * SLOTS + (scatter(i) - PAGE_SKEW * page) % SLOTS;
        if (count) atomic_add((GLOBAL u32*)(ARRAY(u8, dst) + BIN_OFFSET(bin / p.bins[1], bin % p.bins[1])), count);
    }
}
