#include "dft/complex.h"

DEVICE u32 rolled(u32 index, u32 length, u32 shift, u32 reversed) {
    u32 moved = (reversed ? length - index : index) + shift;
    return moved >= length ? moved - length : moved;
}

// Even a product with 1 can change a NaN's bits, and compilers turn a plain choice into that product.
DEVICE f32 scaled_or_kept(const Params p, f32 value) {
    return as_float((as_uint(value * p.scale) & p.scaled_bits) | (as_uint(value) & ~p.scaled_bits));
}

KERNEL(dft_roll) {
    u32 x = GLOBAL_X, top = THREAD_ROWS * GLOBAL_Y;
    if (x >= p.size[0]) return;
    u32 from_x = rolled(x, p.size[0], p.shift[0], p.reversed);
    Complex values[THREAD_ROWS];
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        u32 from_y = rolled(top + i, p.size[1], p.shift[1], p.reversed);
        values[i] = make_float2(0.0f, 0.0f);
        if (from_x >= p.src_size[0] || from_y >= p.src_size[1]) continue;
        if (p.src_channels == 2) values[i] = load_complex(SOURCE(src), from_x, from_y);
        else values[i].x = ROW_OF(const f32, SOURCE(src), from_y)[from_x];
    }
    UNROLL for (int i = 0; i < THREAD_ROWS; i++) {
        if (top + i >= p.size[1]) return;
        Complex value = make_float2(scaled_or_kept(p, values[i].x), scaled_or_kept(p, values[i].y));
        if (p.channels == 2) store_complex(TARGET(dst), x, top + i, value);
        else ROW_OF(f32, TARGET(dst), top + i)[x] = value.x;
    }
}
