#include "matrix/depth.h"

#ifdef __OPENCL_C_VERSION__
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define as_double(bits) __longlong_as_double(bits)
#define as_ulong(value) ((u64)__double_as_longlong(value))
#endif

#define VALUES THREAD_VALUES

DEVICE double join(u32 low, u32 high) { return as_double((u64)high << 32 | low); }

// An f32 that rounds to any narrower depth as `value` does: its last bit is set if it is inexact.
DEVICE f32 round_to_odd(double value) {
    f32 nearest = (f32)value;
    if ((double)nearest == value || value != value) return nearest;
    return as_float((as_uint(nearest) - (fabs((double)nearest) > fabs(value))) | 1);
}

KERNEL(convert_f64) {
    u32 x = VALUES * PIECE_INDEX, y = PIECE_ROW, count = p.row_values - x, words[2 * VALUES];
    if (x >= p.row_values || y >= p.height) return;
    const GLOBAL u8* row = ROW(SOURCE(src), y);
    double values[VALUES];
    f32 floats[VALUES];
    if (p.src_bytes == 8) {
        load_span(words, 2 * VALUES, row + 8 * x, 8 * count);
        UNROLL for (int i = 0; i < VALUES; i++) values[i] = join(words[2 * i], words[2 * i + 1]);
    } else if (p.src_bytes == 4 && p.src_kind == SIGNED) {
        load_span(words, VALUES, row + 4 * x, 4 * count);
        UNROLL for (int i = 0; i < VALUES; i++) values[i] = (i32)words[i];
    } else {
        load_any_floats(floats, VALUES, row, x, count, p.src_bytes, p.src_kind);
        UNROLL for (int i = 0; i < VALUES; i++) values[i] = floats[i];
    }
    UNROLL for (int i = 0; i < VALUES; i++) {
        values[i] = values[i] * join(p.scale[0], p.scale[1]) + join(p.offset[0], p.offset[1]);
    }
    GLOBAL u8* to = ROW(TARGET(dst), y) + x * p.dst_bytes;
    if (p.dst_bytes == 8) {
        UNROLL for (int i = 0; i < 2 * VALUES; i++) words[i] = as_ulong(values[i / 2]) >> 32 * (i % 2);
        store_span(words, 2 * VALUES, to, 8 * count);
    } else if (p.dst_bytes == 4) {
        UNROLL for (int i = 0; i < VALUES; i++) {
            double clamped = values[i] == values[i] ? fmin(fmax(values[i], -2147483648.0), 2147483647.0) : 0.0;
            words[i] = p.dst_kind == FLOAT ? as_uint((f32)values[i]) : (u32)(i32)rint(clamped);
        }
        store_span(words, VALUES, to, 4 * count);
    } else {
        UNROLL for (int i = 0; i < VALUES; i++) floats[i] = round_to_odd(values[i]);
        if (p.dst_bytes == 2) narrow_floats(words, floats, VALUES, 2, p.dst_kind);
        else narrow_floats(words, floats, VALUES, 1, p.dst_kind);
        store_span(words, VALUES / 2, to, min(count, (u32)VALUES) * p.dst_bytes);
    }
}
