#include "belief/bp.h"

KERNEL(bp_planes) {
    u32 x = GLOBAL_X / p.parts, part = GLOBAL_X % p.parts, y = p.first_row + GROUP_Y;
    if (x >= p.width) return;
    u32 costs[PART];
    UNROLL for (int i = 0; i < PART; i++) {
        const GLOBAL u8* row = ROW(SOURCE(planes), min(PART * part + i, p.labels - 1) * p.height + y);
        f32 value = p.value_bytes == 2 ? (f32)((const GLOBAL i16*)row)[x] : ((const GLOBAL f32*)row)[x];
        // `fmin` gives its other argument for NaN.
        costs[i] = (u32)rint(fmax(fmin(p.scale * value, (f32)p.max_cost), 0.0f));
    }
    store_costs(costs, BAND_ROW(TARGET(costs), 0, y), place_of(x, p.width), part, p.parts, p.cost_bytes);
}
