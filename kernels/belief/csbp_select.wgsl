// See csbp_select.c.
#include "belief/csbp.wgsl"
#include "belief/matching.wgsl"
#include "prelude/packed.wgsl"

#define MAX_CANDIDATES 2048
#define FILLER (4 * UNREACHED)

var<workgroup> keys: array<vec4u, MAX_CANDIDATES / QUAD>;
var<workgroup> order: array<u32, MAX_CANDIDATES>;

fn unaligned_word<B>(at: u32) -> u32 { return funnel(load_u32<B>(at), load_u32<B>(at + 3), 8 * (at % 4)); }

// See cell_costs.h.
fn block_costs(start: vec2u, end: vec2u, labels: vec4u) -> vec4u {
    let size = end - start; let starts = i32(start.x) - MIN_DISPARITY - vec4i(labels);
    var sums = vec4u();
    if IS_LINEAR && size.x % 4 == 0 && all(starts >= vec4(FIRST_COLUMN)) && all(starts + i32(size.x) <= vec4(IMAGE_WIDTH)) {
        for (var y = start.y; y < end.y; y++) {
            for (var x = 0u; x < size.x; x += 4) {
                let pixels = unaligned_word<left>(ROW(left, y) + start.x + x);
                UNROLL for (var i = 0; i < QUAD; i++) {
                    let steps = bytes_difference(pixels, unaligned_word<right>(ROW(right, y) + u32(starts[i]) + x));
                    sums[i] = bytes_dot(steps, 0x01010101, sums[i]) - bytes_distance(steps, LIMIT * 0x01010101);
                }
            }
        }
        return (sums + LIMIT * size.x * size.y) / 2 * FACTOR;
    }
    for (var y = start.y; y < end.y; y++) {
        for (var x = 0u; x < size.x; x++) {
            let pixel = pixel_at<left>(start.x + x, y);
            UNROLL for (var i = 0; i < QUAD; i++) { sums[i] += match_cost(pixel, starts[i] + i32(x), y); }
        }
    }
    return sums;
}

fn load_entry(row: u32, level: Level, field: u32, x: u32, entry: u32) -> u32 {
#if COARSEST == 1
    return select(0u, entry, field == LABELS);
#elif VALUE_BYTES == 2
    return load_u16<parents>(row + entry_offset(level, field, x, entry));
#else
    return load_u32<parents>(row + entry_offset(level, field, x, entry));
#endif
}

// `start` is the cell's first quad in `keys`.
fn rank_quad(start: u32, index: u32, count: u32, shortlist: u32, is_short: bool) {
    var quad = index;
    if is_short { quad = order[shortlist + index]; }
    let own = keys[start + quad];
    var ranks = vec4u();
    UNROLL for (var j = 0u; j < QUAD - 1; j++) { ranks += vec4u(own == vec4u(own[j])) & vec4u(vec4u(0, 1, 2, 3) > vec4u(j)); }
    for (var rival = 0u; rival < count; rival++) {
        var other = rival;
        if is_short { other = order[shortlist + rival]; }
        let others = keys[start + other];
        let bounds = own + u32(other < quad);
        UNROLL for (var j = 0; j < QUAD; j++) { ranks += (others[j] - bounds) >> vec4u(31); }
    }
    UNROLL for (var i = 0u; i < QUAD; i++) {
        if ranks[i] < p.length { order[QUAD * start + ranks[i]] = QUAD * quad + i; }
    }
}

fn make_shortlists(count: u32, quads: u32) {
    for (var item = THREAD_X; item < count * quads; item += GROUP_WIDTH) {
        let quad = item % quads; let own = keys[item];
        order[QUAD * (item - quad) + 2 * quads + quad] = min(min(own.x, own.y), min(own.z, own.w));
    }
    group_barrier();
    for (var item = THREAD_X; item < count * quads; item += GROUP_WIDTH) {
        let quad = item % quads; let shortlist = QUAD * (item - quad) + quads;
        var rank = 0u;
        for (var other = 0u; other < quads; other++) { rank += u32(order[shortlist + quads + other] < order[shortlist + quads + quad] + u32(other < quad)); }
        if rank < p.length { order[shortlist + rank] = quad; }
    }
    group_barrier();
}

fn csbp_select() {
    let width = (p.image_size[0] + (1u << p.level) - 1) >> p.level;
    let level = Level(width, (p.length + QUAD - 1) / QUAD);
    let parent = Level((width + 1) / 2, (p.candidates + QUAD - 1) / QUAD);
    let y = p.first_row + GROUP_Y; let first_x = GROUP_X * p.group_cells;
    let count = min(p.group_cells, width - first_x);
    let parent_row = BAND_ROW(parents, 0, y / 2);

    let items = count * parent.quads; let side = 1u << p.level; let slice_rows = side / p.slices;
    for (var part = THREAD_X; part < items * p.slices; part += GROUP_WIDTH) {
        let slice = part / items; let item = part % items;
        let x = first_x + item / parent.quads; let quad = item % parent.quads;
        let image_end = vec2(p.image_size[0], p.image_size[1]);
        let start = min(vec2(x * side, y * side + slice * slice_rows), image_end);
        let end = min(start + vec2(side, slice_rows), image_end);
        let entries = QUAD * quad + vec4u(0, 1, 2, 3);
#if COARSEST == 1
        let sums = block_costs(start, end, entries);
#else
        var sums = block_costs(start, end, load_quad<parents>(parent_row, parent, LABELS, x / 2, quad));
        if slice == 0 { sums += sum_received<parents>(parent_row, parent, x / 2, quad); }
#endif
        keys[part] = select(vec4u(select(0, FILLER, slice == 0)), sums, entries < vec4u(p.candidates));
    }
    group_barrier();
    if COARSEST == 1 || p.slices > 1 {
        for (var item = THREAD_X; item < items; item += GROUP_WIDTH) {
            var sums = vec4u();
            for (var slice = 0u; slice < p.slices; slice++) { sums += keys[item + items * slice]; }
#if COARSEST == 1
            UNROLL for (var i = 0u; i < QUAD; i++) { order[QUAD * item + i] = sums[i]; }
#else
            keys[item] = sums;
#endif
        }
        group_barrier();
    }
#if COARSEST == 1
    for (var item = THREAD_X; item < count * parent.quads; item += GROUP_WIDTH) {
        var own: vec4u;
        UNROLL for (var i = 0u; i < QUAD; i++) {
            let label = QUAD * (item % parent.quads) + i; let at = QUAD * item + i;
            let is_first = p.local_minima_first != 0 && label > 0 && label + 1 < p.candidates
                && order[at] < min(order[at - 1], order[at + 1]);
            own[i] = order[at] + select(UNREACHED, 0u, is_first);
        }
        keys[item] = own;
    }
    group_barrier();
#endif
    let is_short = COARSEST == 1 && 2 * p.length <= parent.quads; let ranked = select(parent.quads, p.length, is_short);
    if is_short { make_shortlists(count, parent.quads); }
    for (var item = THREAD_X; item < count * ranked; item += GROUP_WIDTH) {
        let start = parent.quads * (item / ranked);
        rank_quad(start, item % ranked, ranked, QUAD * start + parent.quads, is_short);
    }
    group_barrier();

    for (var item = THREAD_X; item < count * level.quads; item += GROUP_WIDTH) {
        let cell = item / level.quads; let quad = item % level.quads;
        let x = first_x + cell; let start = parent.quads * cell;
        var fields: array<vec4u, FIELDS>;
        UNROLL for (var i = 0u; i < QUAD; i++) {
            let entry = order[QUAD * start + min(QUAD * quad + i, p.length - 1)];
            fields[LABELS][i] = load_entry(parent_row, parent, LABELS, x / 2, entry);
            fields[COSTS][i] = keys[start + entry / QUAD][entry % QUAD] % UNREACHED;
            UNROLL for (var field = 2u; field < FIELDS; field++) {
                fields[field][i] = load_entry(parent_row, parent, field, x / 2, entry);
                fields[COSTS][i] -= fields[field][i];
            }
        }
        UNROLL for (var field = 0u; field < FIELDS; field++) {
            store_quad<cells>(fields[field], BAND_ROW(cells, 1, y), level, field, x, quad);
        }
    }
}
