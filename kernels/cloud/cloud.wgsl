// What both passes of the compaction share.

// Sums are taken in runs of 16 threads.
#define RUN 16

var<workgroup> sums: array<u32, GROUP_WIDTH + GROUP_WIDTH / RUN>;

fn pixel_index(turn: u32) -> u32 { return (GROUP_X * p.rounds + turn) * GROUP_WIDTH + THREAD_X; }

// Positive floats are in the order of their bits, and all others come after them or wrap around.
fn is_kept(depth_bits: u32) -> bool { return depth_bits - 1 < p.max_depth_bits; }

// The sum of the values of the threads before this one, and that of the whole group.
fn sum_before(value: u32) -> vec2u {
    let run = THREAD_X / RUN;
    var before = 0u; var whole = 0u;
    sums[THREAD_X] = value;
    group_barrier();
    for (var thread = RUN * run; thread < THREAD_X; thread++) { before += sums[thread]; }
    if THREAD_X % RUN == RUN - 1 { sums[GROUP_WIDTH + run] = before + value; }
    group_barrier();
    UNROLL for (var other = 0u; other < GROUP_WIDTH / RUN; other++) {
        let sum = sums[GROUP_WIDTH + other];
        whole += sum;
        before += select(0u, sum, other < run);
    }
    return vec2u(before, whole);
}
