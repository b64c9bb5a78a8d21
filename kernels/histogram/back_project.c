#include "histogram/axis.h"
#include "prelude/span.h"

KERNEL(back_project) {
    u32 x = RUN * GLOBAL_X, y = GLOBAL_Y, levels;
    if (x >= p.width || y >= p.height) return;
    FIND_BINS(firsts, seconds, x, y);
    UNROLL for (int i = 0; i < RUN; i++) {
        bool has_bin = firsts[i] + seconds[i] < NO_BIN;
        u32 entry = has_bin ? *(const GLOBAL u32*)(ARRAY(const u8, entries) + BIN_OFFSET(firsts[i], seconds[i])) : 0;
        f32 product = (p.float_entries ? as_float(entry) : (f32)(i32)entry) * p.scale;
        set_span_value(&levels, i, 1, product > 0.0f ? (u32)rint(fmin(product, 255.0f)) : 0);
    }
    store_span(&levels, 1, ROW(TARGET(dst), y) + x, p.width - x);
}
