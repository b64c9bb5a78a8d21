#include "dft/complex.h"

KERNEL(dft_window) {
    u32 x = GLOBAL_X, top = THREAD_ROWS * GLOBAL_Y;
    if (x >= p.size[0]) return;
    const GLOBAL f32* weights = ARRAY(const f32, weights);
    f32 values[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        u32 y = min(top + i, p.size[1] - 1);
        values[i] = ROW_OF(const f32, SOURCE(src), y)[x] * weights[x] * weights[p.size[0] + y];
    }
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i < p.size[1]) ROW_OF(f32, TARGET(dst), top + i)[x] = values[i];
    }
}
