// What both passes of the compaction share.

// Sums are taken in runs of 16 threads.
#define RUN 16
#define SUMS_LENGTH (GROUP_WIDTH + GROUP_WIDTH / RUN)

#define PIXEL_INDEX(round) ((GROUP_X * p.rounds + (round)) * GROUP_WIDTH + THREAD_X)

// Positive floats are in the order of their bits, and all others come after them or wrap around.
DEVICE bool is_kept(u32 depth_bits, u32 max_depth_bits) { return depth_bits - 1 < max_depth_bits; }

// The sum of the values of the threads before this one. `all` gets that of the whole group.
DEVICE u32 sum_before(LOCAL u32* sums, u32 value, u32* all) {
    const u32 run = THREAD_X / RUN;
    u32 before = 0;
    sums[THREAD_X] = value;
    group_barrier();
    for (u32 thread = RUN * run; thread < THREAD_X; thread++) before += sums[thread];
    if (THREAD_X % RUN == RUN - 1) sums[GROUP_WIDTH + run] = before + value;
    group_barrier();
    *all = 0;
    UNROLL for (u32 other = 0; other < GROUP_WIDTH / RUN; other++) {
        u32 sum = sums[GROUP_WIDTH + other];
        *all += sum;
        before += other < run ? sum : 0;
    }
    return before;
}
