// A thread takes entries k and `pairs` - k, so `dst` may be `src`. Entry `pairs` of a tangled row is
// its entry 0.
#include "dft/butterfly.h"

KERNEL(dft_untangle) {
    u32 k = GLOBAL_X, mirror = p.pairs - k, top = THREAD_ROWS * GLOBAL_Y;
    if (2 * k > p.pairs) return;
    Complex root = ARRAY(const Complex, roots)[k], low[THREAD_ROWS], high[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i >= p.height) continue;
        const GLOBAL Complex* row = ROW_OF(const Complex, SOURCE(src), top + i);
        low[i] = row[k], high[i] = row[k == 0 && !p.inverse ? 0 : mirror];
    }
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i >= p.height) continue;
        if (p.inverse) low[i].y = k ? -low[i].y : 0.0f, high[i].y = k ? -high[i].y : 0.0f;
        untangle(low + i, high + i, root);
        GLOBAL Complex* row = ROW_OF(Complex, TARGET(dst), top + i);
        row[k] = low[i];
        if (k > 0 || !p.inverse) row[mirror] = high[i];
    }
}
