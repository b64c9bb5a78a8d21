// See histogram.c.
#include "histogram/axis.wgsl"
#include "histogram/walk.wgsl"

#define SLOTS 4096
#define COUNT_BITS 19
#define PAGE_SKEW 1021

var<workgroup> counts: array<atomic<u32>, SLOTS>;

fn count_near(bin: u32, is_shared: bool) -> bool {
    let page = bin / SLOTS; let slot = (bin + PAGE_SKEW * page) % SLOTS;
    if is_shared {
        let claim = atomicCompareExchangeWeak(&counts[slot], 0u, (page + 1) << COUNT_BITS);
        if !claim.exchanged && (claim.old_value >> COUNT_BITS) != page + 1 { return false; }
    }
    atomicAdd(&counts[slot], 1);
    return true;
}

fn histogram() {
    let total = p.bins[0] * p.bins[1]; let slots = min(total, SLOTS);
    for (var i = THREAD_X; i < slots; i += GROUP_WIDTH) { atomicStore(&counts[i], 0); }
    group_barrier();
    for (var walk = start_walk(); walk.y < p.height; walk = advance(walk)) {
        UNROLL for (var i = 0u; i < RUN; i++) {
            let x = RUN * walk.run + i; let found = find_bins(x, walk.y);
            if x < p.width && has_bin(found) && (p.masked == 0 || load_u8<mask>(ROW(mask, walk.y) + x) != 0) {
                if !count_near(found.x * p.bins[1] + found.y, total > SLOTS) { atomic_add<dst>(START(dst) + bin_offset(found), 1); }
            }
        }
    }
    group_barrier();
    for (var i = THREAD_X; i < slots; i += GROUP_WIDTH) {
        let slot = atomicLoad(&counts[i]);
        let count = slot % (1u << COUNT_BITS); let page = max(slot >> COUNT_BITS, 1) - 1;
        let bin = page * SLOTS + (i - PAGE_SKEW * page) % SLOTS;
        if count != 0 { atomic_add<dst>(START(dst) + bin_offset(vec2(bin / p.bins[1], bin % p.bins[1])), count); }
    }
}
