#include "dft/complex.h"

DEVICE Complex direction(Complex a) {
    f32 magnitude = hypot(a.x, a.y);
    return magnitude > 0.0f ? make_float2(a.x / magnitude, a.y / magnitude) : a;
}

KERNEL(spectrum_product) {
    u32 x = GLOBAL_X, top = THREAD_ROWS * GLOBAL_Y;
    if (x >= p.size[0]) return;
    Complex a[THREAD_ROWS], b[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        u32 y = min(top + i, p.size[1] - 1);
        a[i] = load_complex(SOURCE(first), x, y), b[i] = load_complex(SOURCE(second), x, y);
    }
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        u32 y = top + i;
        if (y >= p.size[1]) return;
        if (p.whiten) {
            f32 u = x, v = min(y, p.size[1] - y);
            a[i] = scaled(direction(a[i]), exp(-p.falloff[0] * u * u - p.falloff[1] * v * v));
            b[i] = direction(b[i]);
        }
        store_complex(TARGET(dst), x, y, times(a[i], p.conjugate ? conjugate(b[i]) : b[i]));
    }
}
