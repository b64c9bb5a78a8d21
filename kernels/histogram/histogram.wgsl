#include "histogram/axis.wgsl"
#include "histogram/walk.wgsl"

#define NEAR_BINS 4096

var<workgroup> counts: array<atomic<u32>, NEAR_BINS>;

fn histogram() {
    let total = p.bins[0] * p.bins[1];
    let near_bins = select(0u, total, total <= NEAR_BINS);
    for (var i = THREAD_X; i < near_bins; i += GROUP_WIDTH) { atomicStore(&counts[i], 0); }
    group_barrier();
    for (var walk = start_walk(); walk.y < p.height; walk = advance(walk)) {
        UNROLL for (var i = 0u; i < RUN; i++) {
            let x = RUN * walk.run + i; let found = find_bins(x, walk.y);
            if x < p.width && has_bin(found) && (p.masked == 0 || load_u8<mask>(ROW(mask, walk.y) + x) != 0) {
                if near_bins > 0 {
                    atomicAdd(&counts[found.x * p.bins[1] + found.y], 1);
                } else {
                    atomic_add<dst>(START(dst) + bin_offset(found), 1);
                }
            }
        }
    }
    group_barrier();
    for (var i = THREAD_X; i < near_bins; i += GROUP_WIDTH) {
        let count = atomicLoad(&counts[i]);
        if count != 0 { atomic_add<dst>(START(dst) + bin_offset(vec2(i / p.bins[1], i % p.bins[1])), count); }
    }
}
