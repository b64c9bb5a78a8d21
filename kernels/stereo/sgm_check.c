#include "stereo/disparity.h"
#include "stereo/sgm.h"

KERNEL(sgm_check) {
    DECLARE_SLAB(slab);
    u32 first = 4 * GLOBAL_X, row = GLOBAL_Y, y = image_row(slab, row);
    if (first >= slab.width || row >= 2 * slab.half_rows || y >= slab.height) return;
    const GLOBAL u32* keys = ARRAY(const u32, right_winners) + row * (slab.padded_width + 2 * p.label_span);
    u32 winners[4], values[2], middle = slab.padded_width / 2;
    load_constant_words(winners, 4, ARRAY(const u32, winners) + row * slab.padded_width + first);
    UNROLL for (int i = 0; i < 4; i++) {
        i32 label = winners[i] >> 16;
        u32 x = first + i, v = x - label + p.label_span - 1;
        u32 left_half = v + 1 < middle + p.label_span ? keys[v] : 0xffffffff;
        u32 right_half = v + 1 >= middle ? keys[v + p.label_span] : 0xffffffff;
        i32 difference = (i32)(min(left_half, right_half) & 0xffff) - label;
        bool agrees = x - p.min_disparity - label < slab.width && max(difference, -difference) <= p.tolerance;
        set_span_value(values, i, 2, (agrees || p.tolerance < 0 ? winners[i] : INVALID) & 0xffff);
    }
    store_span(values, 2, ROW(TARGET(dst), y) + 2 * first, 2 * (slab.width - first));
}
