#include "dft/complex.h"

KERNEL(dft_mirror) {
    u32 x = GLOBAL_X, top = THREAD_ROWS * GLOBAL_Y;
    if (x >= p.size[0]) return;
    u32 mirror_x = x == 0 ? 0 : p.real_width - x;
    Complex values[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        u32 y = min(top + i, p.size[1] - 1), mirror_y = p.rows || y == 0 ? y : p.size[1] - y;
        values[i] = load_complex(SOURCE(src), min(x, mirror_x), x > mirror_x ? mirror_y : y);
        if (x > mirror_x) values[i] = conjugate(values[i]);
        if (x != mirror_x) continue;
        // A column that is its own mirror image keeps its symmetric part.
        if (y == mirror_y) values[i].y = 0.0f;
        else values[i] = scaled(plus(values[i], conjugate(load_complex(SOURCE(src), x, mirror_y))), 0.5f);
    }
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i < p.size[1]) store_complex(TARGET(dst), x, top + i, scaled(values[i], p.scale));
    }
}
