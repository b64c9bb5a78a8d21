// A group gives each candidate of its cells a key, ranks the keys by counting, and copies the best.
#include "belief/cell_costs.h"
#include "belief/csbp.h"

#define MAX_CANDIDATES 2048
// The key of a candidate that only fills a quad.
#define FILLER (4 * UNREACHED)

DEVICE u32 load_entry(const GLOBAL u8* row, Level level, u32 field, u32 x, u32 entry) {
    const GLOBAL u8* at = row + entry_offset(level, field, x, entry);
    return VALUE_BYTES == 2 ? *(const GLOBAL u16*)at : *(const GLOBAL u32*)at;
}

// Puts the number of each of a quad's candidates at its rank in `order`, if that is below `length`.
// Ties keep their order. Its rivals are the first `count` quads, or those of a shortlist.
DEVICE void rank_quad(LOCAL u32* order, const LOCAL u32* keys, u32 length, u32 index, u32 count, const LOCAL u32* shortlist, bool is_short) {
    u32 quad = is_short ? shortlist[index] : index, own[QUAD], others[QUAD], ranks[QUAD] = {0};
    load_local_words(own, QUAD, keys + QUAD * quad);
    UNROLL for (int i = 0; i < QUAD; i++) {
        UNROLL for (int j = 0; j < i; j++) ranks[i] += own[j] == own[i];
    }
    for (u32 rival = 0; rival < count; rival++) {
        u32 other = is_short ? shortlist[rival] : rival;
        load_local_words(others, QUAD, keys + QUAD * other);
        UNROLL for (int i = 0; i < QUAD; i++) {
            u32 bound = own[i] + (other < quad);
            UNROLL for (int j = 0; j < QUAD; j++) ranks[i] += (others[j] - bound) >> 31;
        }
    }
    UNROLL for (int i = 0; i < QUAD; i++) {
        if (ranks[i] < length) order[ranks[i]] = QUAD * quad + i;
    }
}

// The best `length` candidates lie in the `length` quads with the best least keys. A cell lists those
// in the second quarter of its `order`, from the least keys in the third.
DEVICE void make_shortlists(LOCAL u32* order, const LOCAL u32* keys, u32 length, u32 cells, u32 quads) {
    NO_UNROLL for (u32 item = THREAD_X; item < cells * quads; item += GROUP_WIDTH) {
        u32 quad = item % quads, own[QUAD];
        load_local_words(own, QUAD, keys + QUAD * item);
        order[QUAD * (item - quad) + 2 * quads + quad] = min(min(own[0], own[1]), min(own[2], own[3]));
    }
    group_barrier();
    NO_UNROLL for (u32 item = THREAD_X; item < cells * quads; item += GROUP_WIDTH) {
        u32 quad = item % quads, rank = 0;
        LOCAL u32* shortlist = order + QUAD * (item - quad) + quads;
        for (u32 other = 0; other < quads; other++) rank += shortlist[quads + other] < shortlist[quads + quad] + (other < quad);
        if (rank < length) shortlist[rank] = quad;
    }
    group_barrier();
}

KERNEL(csbp_select) {
    SHARED ALIGNED(16) u32 keys[MAX_CANDIDATES], order[MAX_CANDIDATES];
    DECLARE_MATCHING(matching);
    const u32 side = 1u << p.level, width = (p.image_size[0] + side - 1) >> p.level;
    const Level level = {width, (p.length + QUAD - 1) / QUAD};
    const Level parent = {(width + 1) / 2, (p.candidates + QUAD - 1) / QUAD};
    const u32 y = p.first_row + GROUP_Y, first_x = GROUP_X * p.group_cells, cells = min(p.group_cells, width - first_x);
    const GLOBAL u8* parents = COARSEST ? 0 : BAND_ROW(SOURCE(parents), 0, y / 2);

    // Large cells are few, so each is cut into slices of rows, which threads sum apart.
    const u32 items = cells * parent.quads, slice_rows = side / p.slices;
    LOCAL u32* totals = COARSEST ? order : keys;
    NO_UNROLL for (u32 part = THREAD_X; part < items * p.slices; part += GROUP_WIDTH) {
        u32 slice = part / items, item = part % items, top = min(y * side + slice * slice_rows, p.image_size[1]);
        u32 x = first_x + item / parent.quads, quad = item % parent.quads, labels[QUAD], sums[QUAD];
        UNROLL for (int i = 0; i < QUAD; i++) labels[i] = QUAD * quad + i;
        if (!COARSEST) load_quad(labels, parents, parent, LABELS, x / 2, quad);
        Block block = {SOURCE(left), SOURCE(right), x * side, top,
                       min(side, p.image_size[0] - x * side), min(slice_rows, p.image_size[1] - top)};
#define SUMS(kind) block_costs(sums, matching, kind, block, labels)
        FOR_KIND(matching, SUMS);
        u32 received[SIDES][QUAD];
        if (!COARSEST && slice == 0) add_received(sums, received, parents, parent, x / 2, quad);
        UNROLL for (int i = 1; i < QUAD; i++) sums[i] = QUAD * quad + i < p.candidates ? sums[i] : slice == 0 ? FILLER : 0;
        store_local_words(sums, QUAD, totals + QUAD * part);
    }
    group_barrier();
    if (p.slices > 1) {
        NO_UNROLL for (u32 at = THREAD_X; at < QUAD * items; at += GROUP_WIDTH) {
            NO_UNROLL for (u32 slice = 1; slice < p.slices; slice++) totals[at] += totals[at + QUAD * items * slice];
        }
        group_barrier();
    }
#if COARSEST
    // Until the ranks are known, `order` holds the costs.
    NO_UNROLL for (u32 item = THREAD_X; item < cells * parent.quads; item += GROUP_WIDTH) {
        UNROLL for (int i = 0; i < QUAD; i++) {
            u32 label = QUAD * (item % parent.quads) + i, at = QUAD * item + i, cost = order[at];
            bool is_first = p.local_minima_first && label > 0 && label + 1 < p.candidates;
            keys[at] = cost + (is_first && cost < order[at - 1] && cost < order[at + 1] ? 0 : UNREACHED);
        }
    }
    group_barrier();
#endif
    const bool is_short = COARSEST && 2 * p.length <= parent.quads;
    const u32 ranked = is_short ? p.length : parent.quads;
    if (is_short) make_shortlists(order, keys, p.length, cells, parent.quads);
    NO_UNROLL for (u32 item = THREAD_X; item < cells * ranked; item += GROUP_WIDTH) {
        u32 start = QUAD * parent.quads * (item / ranked);
        rank_quad(order + start, keys + start, p.length, item % ranked, ranked, order + start + parent.quads, is_short);
    }
    group_barrier();

    NO_UNROLL for (u32 item = THREAD_X; item < cells * level.quads; item += GROUP_WIDTH) {
        u32 cell = item / level.quads, quad = item % level.quads, x = first_x + cell, start = QUAD * parent.quads * cell;
        u32 fields[FIELDS][QUAD];
        UNROLL for (int i = 0; i < QUAD; i++) {
            u32 entry = order[start + min(QUAD * quad + i, p.length - 1)];
            fields[LABELS][i] = COARSEST ? entry : load_entry(parents, parent, LABELS, x / 2, entry);
            fields[COSTS][i] = keys[start + entry] % UNREACHED;
            UNROLL for (int field = RECEIVED; field < FIELDS; field++) {
                fields[field][i] = COARSEST ? 0 : load_entry(parents, parent, field, x / 2, entry);
                fields[COSTS][i] -= fields[field][i];
            }
        }
        UNROLL for (int field = 0; field < FIELDS; field++) {
            store_quad(fields[field], BAND_ROW(TARGET(cells), 1, y), level, field, x, quad);
        }
    }
}
