// Exchanges among the 32 threads of one row of a group that is 32 wide. The whole group must make
// the same calls. Where subgroups hold at least 32 threads a row lies in one, and elsewhere its
// threads meet in group memory.
#include "prelude/packed.wgsl"

#define LANES 32
#define LANE (THREAD_INDEX % LANES)

// Makes the lanes' writes to group memory visible to each other.
fn lanes_barrier() { group_barrier(); }

#if SUBGROUPS

#define FIRST_LANE (THREAD_INDEX & (SUBGROUP_SIZE - LANES))

// The value of lane `lane`, modulo 32.
fn lanes_get(value: u32, lane: u32) -> u32 { return subgroupShuffle(value, FIRST_LANE + lane % LANES); }
fn lanes_get_two(values: vec2u, lane: u32) -> vec2u { return vec2(lanes_get(values.x, lane), lanes_get(values.y, lane)); }

// `upward` of the lane below and `downward` of the lane above, modulo 32.
fn lanes_neighbours(upward: u32, downward: u32) -> vec2u { return vec2(lanes_get(upward, LANE - 1), lanes_get(downward, LANE + 1)); }

// The least of each half. `MIN` finds that for two words.
//
// Don't use `subgroupMin`. A wider subgroup holds other rows too, and NVIDIA's driver 580 makes it a
// subroutine that is slower than this, and that in some large kernels tests the wrong predicate.
fn lanes_halves_min<MIN>(own: u32) -> u32 {
    var value = own;
    UNROLL for (var i = 0u; i < 5; i++) { value = MIN(value, subgroupShuffleXor(value, 1u << i)); }
    return value;
}

// Even lanes follow the first word, and odd lanes the second.
fn lanes_halves_min_two<MIN>(own: vec2u) -> vec2u {
    let is_odd = LANE % 2 == 1; let shares = select(own, own.yx, is_odd);
    var value = MIN(shares.x, subgroupShuffleXor(shares.y, 1u));
    UNROLL for (var i = 1u; i < 5; i++) { value = MIN(value, subgroupShuffleXor(value, 1u << i)); }
    return vec2(lanes_get(value, 0), lanes_get(value, 1));
}

#else

#define GROUP_THREADS (LANES * GROUP_HEIGHT)

// Exchanges use its halves in turn, so that each needs only one barrier.
var<workgroup> lanes_exchange: array<vec2u, 2 * GROUP_THREADS>;
var<private> lanes_turn: u32;

// Gives the place of the lane's own values, once all lanes have written theirs.
fn lanes_publish(values: vec2u) -> u32 {
    lanes_turn ^= GROUP_THREADS;
    lanes_exchange[lanes_turn + THREAD_INDEX] = values;
    group_barrier();
    return lanes_turn + THREAD_INDEX;
}

fn lanes_get_two(values: vec2u, lane: u32) -> vec2u { return lanes_exchange[lanes_publish(values) - LANE + lane % LANES]; }
fn lanes_get(value: u32, lane: u32) -> u32 { return lanes_get_two(vec2(value), lane).x; }

fn lanes_neighbours(upward: u32, downward: u32) -> vec2u {
    let first = lanes_publish(vec2(upward, downward)) - LANE;
    return vec2(lanes_exchange[first + (LANE - 1) % LANES].x, lanes_exchange[first + (LANE + 1) % LANES].y);
}

fn each_min<MIN>(a: vec2u, b: vec2u) -> vec2u { return vec2(MIN(a.x, b.x), MIN(a.y, b.y)); }

// Each lane compares four lanes' values, and then eight of those results.
fn lanes_halves_min_two<MIN>(own: vec2u) -> vec2u {
    var values = own;
    var at = lanes_publish(values);
    UNROLL for (var i = 1u; i < 4; i++) { values = each_min<MIN>(values, lanes_exchange[at ^ i]); }
    at = lanes_publish(values);
    UNROLL for (var i = 4u; i < LANES; i += 4) { values = each_min<MIN>(values, lanes_exchange[at ^ i]); }
    return values;
}

fn lanes_halves_min<MIN>(own: u32) -> u32 { return lanes_halves_min_two<MIN>(vec2(own)).x; }

#endif
