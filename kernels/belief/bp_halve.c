#include "belief/bp.h"

KERNEL(bp_halve) {
    u32 x = GLOBAL_X / p.parts, part = GLOBAL_X % p.parts, y = p.first_row + GROUP_Y;
    if (x >= p.width) return;
    u32 sums[PART] = {0};
    UNROLL for (int child = 0; child < 4; child++) {
        u32 child_x = 2 * x + child % 2, child_y = 2 * y + child / 2, costs[PART];
        if (child_x >= p.child_size[0] || child_y >= p.child_size[1]) continue;
        const GLOBAL u8* row = child < 2 ? BAND_ROW(SOURCE(upper), 0, child_y) : BAND_ROW(SOURCE(lower), 1, child_y);
        load_costs(costs, row, place_of(child_x, p.child_size[0]), part, p.parts, p.child_bytes);
        UNROLL for (int i = 0; i < PART; i++) sums[i] += costs[i];
    }
    store_costs(sums, BAND_ROW(TARGET(costs), 2, y), place_of(x, p.width), part, p.parts, p.cost_bytes);
}
