// The source of the messages is the level itself, or the level above (`source_shift` is 1) in its
// first sweep. With `keeps` they are copied to this level, whose other colour will never send.
#include "belief/bp.h"

#define WORDS (PART * MESSAGE_BYTES / 4)

// Where the message that the cell (x, y) sends toward `side` lies in its row of edges. `color_step`
// is 2 if the level keeps both colours, else 0.
DEVICE u32 edge_offset(u32 x, u32 y, const int side, u32 width, u32 color_step, u32 part, u32 parts) {
    u32 plane = (x + y) % 2 * color_step + side / 2;
    return part_offset(plane * places_in_row(width) + place_of(x - (side == 0), width), part, parts, MESSAGE_BYTES);
}

// Lowers each value to what a jump from another label of the part costs, and returns the least.
DEVICE u32 spread(u32* values, u32 jump) {
    u32 least = values[0];
    UNROLL for (int i = 1; i < PART; i++) least = min(least, values[i]);
    UNROLL for (int i = 1; i < PART; i++) values[i] = min(values[i], values[i - 1] + jump);
    UNROLL for (int i = PART - 2; i >= 0; i--) values[i] = min(values[i], values[i + 1] + jump);
    return least;
}

// The sum of a part's first `count` values, which have at most 2 bytes.
DEVICE u32 sum_of(const u32* words, u32 count) {
    u32 sum = 0;
    UNROLL for (int i = 0; i < WORDS; i++) {
        const int values = 4 / MESSAGE_BYTES;
        u32 ones = (u64)0x01010101 >> (32 - 8 * clamp((i32)count - values * i, 0, values));
        sum = MESSAGE_BYTES == 1 ? bytes_dot(words[i], ones, sum) : halves_dot_low(words[i], ones, sum);
    }
    return sum;
}

// Takes 1 from each value above `threshold`. Neither has the top bit of its bytes set.
DEVICE void lower_above(u32* words, u32 threshold) {
    const u32 ones = MESSAGE_BYTES == 1 ? 0x01010101 : 0x00010001, top = 8 * MESSAGE_BYTES - 1;
    u32 to_top = ((1u << top) - 1 - threshold) * ones;
    UNROLL for (int i = 0; i < WORDS; i++) words[i] -= (words[i] + to_top) >> top & ones;
}

KERNEL(bp_sweep) {
    SHARED ALIGNED(16) u32 leasts[GROUP_WIDTH][SIDES], firsts[GROUP_WIDTH][SIDES], lasts[GROUP_WIDTH][SIDES];
    SHARED ALIGNED(16) u32 sums[GROUP_WIDTH][SIDES];
    SHARED u32 bests[GROUP_WIDTH];
    const u32 width = p.size[0], height = p.size[1], parts = p.parts, group_cells = GROUP_WIDTH / parts;
    const u32 cell = THREAD_X / parts, part = THREAD_X % parts, first_thread = THREAD_X - part;
    const u32 y = p.first_row + GROUP_Y, x = 2 * (GROUP_X * group_cells + cell) + (y + p.color) % 2;
    const u32 count = min(p.labels - PART * part, (u32)PART);
    const bool exists = cell < group_cells && x < width, inner = exists && is_inner(x, y, width, height);

    u32 words[SIDES][WORDS];
    UNROLL for (int side = 0; side < SIDES; side++) {
        i32 from_x = (i32)(x + STEP_X(side)) >> p.source_shift, from_y = (i32)(y + STEP_Y(side)) >> p.source_shift;
        UNROLL for (int i = 0; i < WORDS; i++) words[side][i] = 0;
        if (!exists || !is_inner(from_x, from_y, p.source_size[0], p.source_size[1])) continue;
        const GLOBAL u8* row = side < 2 ? BAND_ROW(SOURCE(from_beside), 1, from_y)
                             : side == 2 ? BAND_ROW(SOURCE(from_above), 2, from_y)
                                         : BAND_ROW(SOURCE(from_below), 3, from_y - 1);
        u32 offset = edge_offset(from_x, from_y, side ^ 1, p.source_size[0], p.source_color_step, part, parts);
        load_pieces(words[side], MESSAGE_BYTES, row + offset, parts);
    }
#define EDGE_ROW(side) ((side) == 2 ? BAND_ROW(TARGET(edges_above), 5, y - 1) : BAND_ROW(TARGET(edges), 4, y))
    if (p.keeps && exists) {
        UNROLL for (int side = 0; side < SIDES; side++) {
            u32 from_x = x + STEP_X(side), from_y = y + STEP_Y(side);
            if (!is_inner(from_x, from_y, width, height)) continue;
            u32 offset = edge_offset(from_x, from_y, side ^ 1, width, p.color_step, part, parts);
            store_pieces(words[side], MESSAGE_BYTES, EDGE_ROW(side) + offset, parts);
        }
    }

    u32 values[SIDES][PART], least[SIDES], first[SIDES], last[SIDES];
    if (inner) {
        u32 beliefs[PART];
        load_costs(beliefs, BAND_ROW(SOURCE(costs), 0, y), place_of(x, width), part, parts, p.cost_bytes);
        if (count < PART) {
            UNROLL for (int i = 1; i < PART; i++) beliefs[i] = (~0u << count) & (1u << i) ? UNREACHED : beliefs[i];
        }
        UNROLL for (int side = 0; side < SIDES; side++) {
            unpack_values(values[side], PART, words[side], MESSAGE_BYTES);
            UNROLL for (int i = 0; i < PART; i++) beliefs[i] += values[side][i];
        }
        if (p.decides) {
            u32 best = PART * beliefs[0];
            UNROLL for (int i = 1; i < PART; i++) best = min(best, PART * beliefs[i] + i);
            bests[THREAD_X] = best;
        }
        if (p.sends) {
            UNROLL for (int side = 0; side < SIDES; side++) {
                UNROLL for (int i = 0; i < PART; i++) values[side][i] = beliefs[i] - values[side][i];
                least[side] = spread(values[side], p.jump);
                first[side] = values[side][0], last[side] = values[side][PART - 1];
            }
            store_local_words(least, SIDES, leasts[THREAD_X]);
            store_local_words(first, SIDES, firsts[THREAD_X]);
            store_local_words(last, SIDES, lasts[THREAD_X]);
        }
    }
    group_barrier();

    if (inner && p.decides && part == 0) {
        u32 best = bests[THREAD_X], label = best % PART;
        NO_UNROLL for (u32 other = 1; other < parts; other++) {
            u32 rival = bests[THREAD_X + other];
            if (rival / PART < best / PART) best = rival, label = PART * other + rival % PART;
        }
        write_disparity(TARGET(dst), x, y, width, height, p.min_disparity + (i32)label);
    }
    const bool sends = inner && p.sends, centres = MESSAGE_BYTES < 4 && p.centres;
    if (sends) {
        u32 others[SIDES];
        for (u32 other = 0; other < parts; other++) {
            load_local_words(others, SIDES, leasts[first_thread + other]);
            UNROLL for (int side = 0; side < SIDES; side++) least[side] = min(least[side], others[side]);
        }
        // What the part's first and last label pay by a jump from another part.
        NO_UNROLL for (u32 gap = 0; gap < p.reach_parts; gap++) {
            u32 jump = (PART * gap + 1) * p.jump;
            if (gap < part) {
                load_local_words(others, SIDES, lasts[THREAD_X - 1 - gap]);
                UNROLL for (int side = 0; side < SIDES; side++) first[side] = min(first[side], others[side] + jump);
            }
            if (part + 1 + gap < parts) {
                load_local_words(others, SIDES, firsts[THREAD_X + 1 + gap]);
                UNROLL for (int side = 0; side < SIDES; side++) last[side] = min(last[side], others[side] + jump);
            }
        }
        UNROLL for (int side = 0; side < SIDES; side++) {
            UNROLL for (int i = 0; i < PART; i++) {
                u32 value = min(min(values[side][i], first[side] + i * p.jump), last[side] + (PART - 1 - i) * p.jump);
                values[side][i] = min(value - least[side], p.max_message);
            }
            pack_values(words[side], values[side], PART, MESSAGE_BYTES);
        }
        if (centres) {
            UNROLL for (int side = 0; side < SIDES; side++) others[side] = sum_of(words[side], count);
            store_local_words(others, SIDES, sums[THREAD_X]);
        }
    }
    group_barrier();

    if (!sends) return;
    if (centres) {
        u32 total[SIDES] = {0}, others[SIDES];
        for (u32 other = 0; other < parts; other++) {
            load_local_words(others, SIDES, sums[first_thread + other]);
            UNROLL for (int side = 0; side < SIDES; side++) total[side] += others[side];
        }
        UNROLL for (int side = 0; side < SIDES; side++) {
            lower_above(words[side], total[side] % p.labels == 0 ? p.max_message : total[side] / p.labels);
        }
    }
    UNROLL for (int side = 0; side < SIDES; side++) {
        u32 offset = edge_offset(x, y, side, width, p.color_step, part, parts);
        store_pieces(words[side], MESSAGE_BYTES, EDGE_ROW(side) + offset, parts);
    }
}
