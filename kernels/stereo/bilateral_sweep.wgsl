#include "stereo/disparity.wgsl"

#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)
#define CANDIDATES 5
#define UNLISTED 0xffffffffu
#define COLORS 256
#define COST(candidate, slot) &costs[2 * THREADS * (candidate) + (slot)]

var<workgroup> count: atomic<u32>;
var<workgroup> places: array<u32, 2 * THREADS>;
var<workgroup> costs: array<atomic<u32>, CANDIDATES * 2 * THREADS>;

fn value_at(x: u32, y: u32) -> i32 {
#if VALUE_BYTES == 1
    return i32(load_u8<src>(ROW(src, y) + x));
#else
    return load_i16<src>(ROW(src, y) + 2 * x);
#endif
}

fn load_candidates(x: u32, y: u32) -> array<i32, CANDIDATES> {
    return array(value_at(x, y), value_at(x, y - 1), value_at(x - 1, y), value_at(x, y + 1), value_at(x + 1, y));
}

fn color_at(x: u32, y: u32) -> vec3i {
    let at = ROW(guide, y) + p.channels * x; let next = u32(p.channels > 1);
    return vec3i(vec3(load_u8<guide>(at), load_u8<guide>(at + next), load_u8<guide>(at + 2 * next)));
}

fn weigh_column(slot: u32, across: u32, side: u32) {
    let center_x = 4 * GROUP_WIDTH * GROUP_X + places[slot] % (4 * GROUP_WIDTH);
    let center_y = GROUP_HEIGHT * GROUP_Y + places[slot] / (4 * GROUP_WIDTH);
    let column = center_x + across - p.radius;
    if column >= p.width { return; }
    let center = color_at(center_x, center_y);
    let candidates = load_candidates(center_x, center_y);
    var sums = array<u32, CANDIDATES>();
    for (var row = max(center_y, p.radius) - p.radius; row < min(center_y + p.radius + 1, p.height); row++) {
        let value = value_at(column, row);
        let apart = abs(color_at(column, row) - center);
        let by_color = word_at<weights>(u32(max(max(apart.x, apart.y), apart.z)));
        let by_place = word_at<weights>(COLORS + (row + p.radius - center_y) * side + across);
        let weight = select((by_color * by_place + 2048) >> 12, 0u, value == INVALID);
        UNROLL for (var c = 0; c < CANDIDATES; c++) { sums[c] += weight * min(u32(abs(value - candidates[c])), p.max_steps); }
    }
    UNROLL for (var c = 0u; c < CANDIDATES; c++) { atomicAdd(COST(c, slot), sums[c]); }
}

// Gives the pixel a slot if it lies at a jump.
fn list(x: u32, y: u32) -> u32 {
    if x == 0 || x + 1 >= p.width || y == 0 || y + 1 >= p.height { return UNLISTED; }
    let own = load_candidates(x, y);
    var jump = 0;
    UNROLL for (var c = 1; c < CANDIDATES; c++) { jump = max(jump, select(abs(own[0] - own[c]), 0, min(own[0], own[c]) == INVALID)); }
    if u32(jump) < p.least_jump { return UNLISTED; }
    let slot = atomicAdd(&count, 1u);
    places[slot] = 4 * THREAD_INDEX + x % 4;
    UNROLL for (var c = 0u; c < CANDIDATES; c++) { atomicStore(COST(c, slot), 0u); }
    return slot;
}

// The bits in which the best candidate differs from the pixel's value.
fn changed_bits(x: u32, y: u32, slot: u32) -> u32 {
    if slot == UNLISTED { return 0u; }
    let own = load_candidates(x, y);
    var least = atomicLoad(COST(0, slot)); var best = own[0];
    UNROLL for (var c = 1u; c < CANDIDATES; c++) {
        let cost = atomicLoad(COST(c, slot));
        if own[c] != INVALID && cost < least { least = cost; best = own[c]; }
    }
    return u32(best ^ own[0]) & 0xffff;
}

fn bilateral_sweep() {
    let x = 4 * GLOBAL_X; let y = GLOBAL_Y; let first = (y + p.parity) % 2;
    if THREAD_INDEX == 0 { atomicStore(&count, 0u); }
    group_barrier();
    let slots = array(list(x + first, y), list(x + first + 2, y));
    group_barrier();
    let side = 2 * p.radius + 1; let jobs = atomicLoad(&count) * side;
    for (var job = THREAD_INDEX; job < jobs; job += THREADS) { weigh_column(job / side, job % side, side); }
    group_barrier();

    if x >= p.width || y >= p.height { return; }
    var words = load_span<src, VALUE_BYTES>(ROW(src, y) + VALUE_BYTES * x, VALUE_BYTES * (p.width - x));
    UNROLL for (var i = 0u; i < 2; i++) {
        words[VALUE_BYTES * i / 2] ^= changed_bits(x + first + 2 * i, y, slots[i]) << (8 * VALUE_BYTES * (first + 2 * i) % 32);
    }
    store_span<dst, VALUE_BYTES>(words, ROW(dst, y) + VALUE_BYTES * x, VALUE_BYTES * (p.width - x));
}
