// Exchanges among the 32 threads of one row of a group that is 32 wide. They are a warp on NVIDIA
// GPUs. Elsewhere they meet in group memory, so the whole group must make the same calls.
#include "prelude/packed.h"

#define LANES 32

typedef struct {
    u32 id;
    LOCAL u32* exchange;
} Lanes;

#define DECLARE_LANES(name) \
    SHARED u32 name##_exchange[GROUP_HEIGHT][LANES]; \
    Lanes name = {THREAD_X, name##_exchange[THREAD_Y]}

#if NVIDIA_ARCH >= 61

// Makes the lanes' writes to group memory visible to each other.
DEVICE void lanes_barrier() { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// A hint to run in step again after a loop that the lanes left at different times.
DEVICE void lanes_rejoin() { lanes_barrier(); }

// The value of lane `from`, modulo 32.
DEVICE u32 lanes_get(Lanes lanes, u32 value, u32 from) {
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, -1;" : "+r"(value) : "r"(from));
    return value;
}

// A bit for each lane whose condition holds.
DEVICE u32 lanes_ballot(Lanes lanes, bool condition) {
    u32 bits;
    asm volatile("{.reg .pred c; setp.ne.u32 c, %1, 0; vote.sync.ballot.b32 %0, c, -1;}"
                 : "=r"(bits) : "r"((u32)condition));
    return bits;
}

#define LANES_REDUCE(lanes, value, combine) \
    UNROLL for (u32 distance = LANES / 2; distance > 0; distance /= 2) \
        value = combine(value, lanes_get(lanes, value, lanes.id ^ distance)); \
    return value

#else

DEVICE void lanes_barrier() { group_barrier(); }
DEVICE void lanes_rejoin() {}

DEVICE u32 lanes_get(Lanes lanes, u32 value, u32 from) {
    lanes.exchange[lanes.id] = value;
    group_barrier();
    value = lanes.exchange[from % LANES];
    group_barrier();
    return value;
}

// Barriers cost more than reading every lane's value.
#define LANES_REDUCE(lanes, value, combine) \
    lanes.exchange[lanes.id] = value; \
    group_barrier(); \
    UNROLL for (u32 lane = 0; lane < LANES; lane++) value = combine(value, lanes.exchange[lane]); \
    group_barrier(); \
    return value

DEVICE u32 bitwise_or(u32 a, u32 b) { return a | b; }

DEVICE u32 lanes_ballot(Lanes lanes, bool condition) {
    u32 bits = (u32)condition << lanes.id;
    LANES_REDUCE(lanes, bits, bitwise_or);
}

#endif

#if NVIDIA_ARCH >= 80

DEVICE u32 lanes_min(Lanes lanes, u32 value) {
    asm volatile("redux.sync.min.u32 %0, %0, -1;" : "+r"(value));
    return value;
}

DEVICE u32 lanes_halves_min(Lanes lanes, u32 value) {
    return high_halves(lanes_min(lanes, value << 16), lanes_min(lanes, value));
}

#else

DEVICE u32 lanes_min(Lanes lanes, u32 value) { LANES_REDUCE(lanes, value, min); }
DEVICE u32 lanes_halves_min(Lanes lanes, u32 value) { LANES_REDUCE(lanes, value, halves_min); }

#endif
