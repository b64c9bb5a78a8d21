// See histogram.c.
#include "histogram/axis.wgsl"
#include "histogram/walk.wgsl"
#include "prelude/span.wgsl"

#define SLOTS 4096
#define COUNT_BITS 19
#define PAGE_SKEW 1021

var<workgroup> counts: array<atomic<u32>, SLOTS>;

fn scatter(slot: u32) -> u32 { return slot ^ (slot / 32 % 32); }

fn count_near(bin: u32, is_shared: bool) -> bool {
    if !is_shared {
        atomicAdd(&counts[scatter(bin)], 1);
        return true;
    }
    let page = bin / SLOTS; let slot = scatter((bin + PAGE_SKEW * page) % SLOTS);
    var seen = atomicAdd(&counts[slot], 1);
    if (seen >> COUNT_BITS) == 0 {
        atomicOr(&counts[slot], select(0, (page + 1) << COUNT_BITS, seen == 0));
        seen = atomicLoad(&counts[slot]);
    }
    if (seen >> COUNT_BITS) == page + 1 { return true; }
    atomicSub(&counts[slot], 1);
    return false;
}

fn histogram() {
    let total = p.bins[0] * p.bins[1]; let slots = min((total + 31) & ~31u, SLOTS);
    for (var i = THREAD_X; i < slots; i += GROUP_WIDTH) { atomicStore(&counts[i], 0); }
    group_barrier();
    for (var walk = start_walk(); walk.y < p.height; walk = advance(walk)) {
        let x = RUN * walk.run;
        var counted = 0xffffffffu;
        if p.masked != 0 { counted = load_span<mask, 1>(ROW(mask, walk.y) + x, p.width - x)[0]; }
        let found = find_bins(x, walk.y);
        UNROLL for (var i = 0u; i < RUN; i++) {
            if (x + i < p.width) & has_bin(found[i]) & (byte_of(counted, i) != 0) {
                if !count_near(found[i].x * p.bins[1] + found[i].y, total > SLOTS) { atomic_add<dst>(START(dst) + bin_offset(found[i]), 1); }
            }
        }
    }
    group_barrier();
    for (var i = THREAD_X; i < slots; i += GROUP_WIDTH) {
        let slot = atomicLoad(&counts[i]);
        let count = slot % (1u << COUNT_BITS); let page = max(slot >> COUNT_BITS, 1) - 1;
        let bin = page * SLOTS + (scatter(i) - PAGE_SKEW * page) % SLOTS;
        if count != 0 { atomic_add<dst>(START(dst) + bin_offset(vec2(bin / p.bins[1], bin % p.bins[1])), count); }
    }
}
