#include "dft/complex.h"

KERNEL(spectrum_polar) {
    u32 x = GLOBAL_X, top = THREAD_ROWS * GLOBAL_Y;
    if (x >= p.size[0]) return;
    Complex a[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) a[i] = load_complex(SOURCE(src), x, min(top + i, p.size[1] - 1));
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i >= p.size[1]) return;
        ROW_OF(f32, TARGET(dst), top + i)[x] = p.phase ? atan2(a[i].y, a[i].x) : hypot(a[i].x, a[i].y);
    }
}
