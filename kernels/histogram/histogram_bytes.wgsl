// As histogram_bytes.c.
#include "histogram/walk.wgsl"
#include "prelude/span.wgsl"

#define VALUES 256

var<workgroup> by_value: array<atomic<u32>, VALUES>;
var<workgroup> by_bin: array<atomic<u32>, VALUES>;

fn histogram_bytes() {
    let bin = word_at<table>(THREAD_X);
    atomicStore(&by_value[THREAD_X], 0);
    atomicStore(&by_bin[THREAD_X], 0);
    group_barrier();
    for (var walk = start_walk(); walk.y < p.height; walk = advance(walk)) {
        let bytes = p.width - 16 * walk.run;
        let words = load_span<src, 4>(ROW(src, walk.y) + 16 * walk.run, bytes);
        UNROLL for (var i = 0u; i < 16; i++) { atomicAdd(&by_value[span_value(words, i, 1)], u32(i < bytes)); }
    }
    group_barrier();
    if bin < p.bins { atomicAdd(&by_bin[bin], atomicLoad(&by_value[THREAD_X])); }
    group_barrier();
    if THREAD_X >= p.bins { return; }
    let count = atomicLoad(&by_bin[THREAD_X]);
    let entry = START(dst) + THREAD_X * p.stride;
    if p.count_bits == 0 {
        atomic_add<dst>(entry, count);
        return;
    }
    let tally = START(tallies) + 4 * THREAD_X;
    let one_group = 1u << p.count_bits;
    let before = atomic_add<tallies>(tally, one_group + count);
    if before >> p.count_bits == p.groups - 1 {
        store_u32<dst>(entry, (before & (one_group - 1)) + count);
        atomic_min<tallies>(tally, 0);
    }
}
