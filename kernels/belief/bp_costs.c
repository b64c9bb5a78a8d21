#include "belief/bp.h"
#include "belief/matching.h"

DEVICE void part_costs(u32* costs, Matching matching, const int kind, const GLOBAL u8* left, const GLOBAL u8* right,
                       u32 x, u32 part) {
    u32 pixel = pixel_at(matching, kind, left, x);
    i32 last = (i32)x - matching.min_disparity - (i32)(PART * part), first = last - (PART - 1);
    if (is_inside(matching, first) && is_inside(matching, last)) {
        const GLOBAL u8* window = right + first * matching.channels;
        UNROLL for (int i = 0; i < PART; i++) {
            costs[i] = difference_cost(matching, kind, pixel, pixel_at(matching, kind, window, PART - 1 - i));
        }
        return;
    }
    UNROLL for (int i = 0; i < PART; i++) costs[i] = match_cost(matching, kind, pixel, right, last - i);
}

KERNEL(bp_costs) {
    DECLARE_MATCHING(matching);
    u32 x = GLOBAL_X / p.parts, part = GLOBAL_X % p.parts, y = p.first_row + GROUP_Y;
    if (x >= p.width) return;
    u32 costs[PART];
#define COSTS(kind) part_costs(costs, matching, kind, ROW(SOURCE(left), y), ROW(SOURCE(right), y), x, part)
    FOR_KIND(matching, COSTS);
    store_costs(costs, BAND_ROW(TARGET(costs), 0, y), place_of(x, p.width), part, p.parts, p.cost_bytes);
}
