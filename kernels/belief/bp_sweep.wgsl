// See bp_sweep.c.
#include "belief/bp.wgsl"

alias Messages = array<vec4u, PART>;

var<workgroup> leasts: array<vec4u, GROUP_WIDTH>;
var<workgroup> firsts: array<vec4u, GROUP_WIDTH>;
var<workgroup> lasts: array<vec4u, GROUP_WIDTH>;
var<workgroup> sums: array<vec4u, GROUP_WIDTH>;
var<workgroup> bests: array<u32, GROUP_WIDTH>;

fn edge_offset(cell: vec2u, side: u32, width: u32, color_step: u32, part: u32) -> u32 {
    let plane = (cell.x + cell.y) % 2 * color_step + side / 2;
    return part_offset(plane * places_in_row(width) + place_of(cell.x - u32(side == 0), width), part, MESSAGE_BYTES);
}

fn receive<B, BAND, SIDE>(messages: ptr<function, Messages>, x: u32, y: u32, part: u32) {
    let sender = neighbour(x, y, SIDE) >> vec2u(p.source_shift);
    if !is_inner(sender, p.source_size[0], p.source_size[1]) { return; }
    let offset = edge_offset(vec2u(sender), SIDE ^ 1, p.source_size[0], p.source_color_step, part);
    let values = load_part<B, MESSAGE_BYTES>(BAND_ROW(B, BAND, sender.y - i32(SIDE == 3)) + offset);
    UNROLL for (var i = 0; i < PART; i++) { (*messages)[i][SIDE] = values[i]; }
}

// Writes the edge on one side of a cell of row `y`.
fn store_edge<SIDE>(messages: Messages, y: u32, offset: u32) {
    var values: Part;
    UNROLL for (var i = 0; i < PART; i++) { values[i] = messages[i][SIDE]; }
#if SIDE == 2
    store_part<edges_above, MESSAGE_BYTES>(values, BAND_ROW(edges_above, 5, y - 1) + offset);
#else
    store_part<edges, MESSAGE_BYTES>(values, BAND_ROW(edges, 4, y) + offset);
#endif
}

fn keep<SIDE>(messages: Messages, x: u32, y: u32, part: u32) {
    let sender = neighbour(x, y, SIDE);
    if !is_inner(sender, p.size[0], p.size[1]) { return; }
    store_edge<SIDE>(messages, y, edge_offset(vec2u(sender), SIDE ^ 1, p.size[0], p.color_step, part));
}

fn send<SIDE>(messages: Messages, x: u32, y: u32, part: u32) {
    store_edge<SIDE>(messages, y, edge_offset(vec2u(x, y), SIDE, p.size[0], p.color_step, part));
}

fn best_label() -> u32 {
    var best = bests[THREAD_X];
    var label = best % PART;
    for (var other = 1u; other < p.parts; other++) {
        let rival = bests[THREAD_X + other];
        if rival / PART < best / PART { best = rival; label = PART * other + rival % PART; }
    }
    return label;
}

// Takes in the jumps from the cell's other parts, and turns the values into messages.
fn finish(values: ptr<function, Messages>, part: u32) {
    var least = vec4u(UNREACHED);
    var first = (*values)[0];
    var last = (*values)[PART - 1];
    for (var other = 0u; other < p.parts; other++) { least = min(least, leasts[THREAD_X - part + other]); }
    for (var gap = 0u; gap < p.reach_parts; gap++) {
        let jump = (PART * gap + 1) * p.jump;
        if gap < part { first = min(first, lasts[THREAD_X - 1 - gap] + jump); }
        if part + 1 + gap < p.parts { last = min(last, firsts[THREAD_X + 1 + gap] + jump); }
    }
    UNROLL for (var i = 0u; i < PART; i++) {
        let value = min(min((*values)[i], first + i * p.jump), last + (PART - 1 - i) * p.jump);
        (*values)[i] = min(value - least, vec4u(p.max_message));
    }
}

fn bp_sweep() {
    let group_cells = GROUP_WIDTH / p.parts;
    let cell = THREAD_X / p.parts; let part = THREAD_X % p.parts;
    let y = p.first_row + GROUP_Y; let x = 2 * (GROUP_X * group_cells + cell) + (y + p.color) % 2;
    let count = p.labels - PART * part;
    let exists = cell < group_cells && x < p.size[0];
    let inner = exists && is_inner(vec2i(i32(x), i32(y)), p.size[0], p.size[1]);
    let sends = inner && p.sends != 0;

    var values: Messages;
    if exists {
        receive<from_beside, 1, 0>(&values, x, y, part);
        receive<from_beside, 1, 1>(&values, x, y, part);
        receive<from_above, 2, 2>(&values, x, y, part);
        receive<from_below, 3, 3>(&values, x, y, part);
    }
    if exists && p.keeps != 0 {
        keep<0>(values, x, y, part); keep<1>(values, x, y, part);
        keep<2>(values, x, y, part); keep<3>(values, x, y, part);
    }
    if inner {
        let own = load_costs<costs>(BAND_ROW(costs, 0, y), place_of(x, p.size[0]), part, p.cost_bytes);
        var best = 0xffffffffu;
        var least = vec4u(UNREACHED);
        UNROLL for (var i = 0u; i < PART; i++) {
            let belief = select(UNREACHED, own[i], i < count) + values[i].x + values[i].y + values[i].z + values[i].w;
            best = min(best, PART * belief + i);
            values[i] = belief - values[i];
            least = min(least, values[i]);
        }
        UNROLL for (var i = 1; i < PART; i++) { values[i] = min(values[i], values[i - 1] + p.jump); }
        UNROLL for (var i = 1; i < PART; i++) { values[PART - 1 - i] = min(values[PART - 1 - i], values[PART - i] + p.jump); }
        bests[THREAD_X] = best;
        leasts[THREAD_X] = least;
        firsts[THREAD_X] = values[0];
        lasts[THREAD_X] = values[PART - 1];
    }
    group_barrier();

    if inner && p.decides != 0 && part == 0 {
        write_disparity<dst>(x, y, p.size[0], p.size[1], p.min_disparity + i32(best_label()));
    }
    if sends {
        finish(&values, part);
        var sum = vec4u();
        UNROLL for (var i = 0u; i < PART; i++) { sum += select(vec4u(), values[i], i < count); }
        sums[THREAD_X] = sum;
    }
    group_barrier();

    if !sends { return; }
    if p.centres != 0 {
        var total = vec4u();
        for (var other = 0u; other < p.parts; other++) { total += sums[THREAD_X - part + other]; }
        let threshold = select(total / p.labels, vec4u(p.max_message), total % p.labels == vec4u());
        UNROLL for (var i = 0; i < PART; i++) { values[i] -= vec4u(values[i] > threshold); }
    }
    send<0>(values, x, y, part); send<1>(values, x, y, part);
    send<2>(values, x, y, part); send<3>(values, x, y, part);
}
