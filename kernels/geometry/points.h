// The source point of each output, from a map or as `FixedWarp` defines it.
#include "geometry/map.h"

DEVICE f32 form_at(const Params p, const int form, u32 x, u32 y) {
    u64 factors[3];
    UNROLL for (int i = 0; i < 3; i++) factors[i] = (u64)p.forms[6 * form + 2 * i + 1] << 32 | p.forms[6 * form + 2 * i];
    return (f32)(i64)(factors[0] * x + (factors[1] * y + factors[2]));
}

// 1/w for a whole number w, correctly rounded, which OpenCL's division need not be.
DEVICE f32 exact_reciprocal(f32 w) {
#if NVIDIA_ARCH
    asm("rcp.rn.f32 %0, %0;" : "+f"(w));
    return w;
#else
    u32 bits = as_uint(w), mantissa = (bits & 0x7fffff) | 0x800000, exponent = bits >> 23 & 0xff;
    u32 quotient = (((u64)1 << 47) + mantissa / 2) / mantissa;
    return (f32)quotient * as_float((bits & 0x80000000) | (230 - exponent) << 23);
#endif
}

DEVICE float2 warp_point(const Params p, u32 x, u32 y, f32 reciprocal) {
    return make_float2(form_at(p, 0, x, y) * reciprocal * p.scale, form_at(p, 1, x, y) * reciprocal * p.scale);
}

// For `count` outputs 32 apart. Those past the end of the row get any point.
DEVICE void find_points(float2* points, const int count, const Params p, Source map_x, Source map_y, u32 x, u32 y) {
    u32 last = p.width - 1;
    if (p.map_kind <= MAP_PAIRS) {
        UNROLL for (int i = 0; i < count; i++) points[i] = float_point(p.map_kind, map_x, map_y, min(x + 32 * i, last), y);
    } else if (p.map_kind == MAP_COMPACT) {
        UNROLL for (int i = 0; i < count; i++) points[i] = compact_point(map_x, min(x + 32 * i, last), y);
    } else if (p.map_kind == MAP_AFFINE) {
        UNROLL for (int i = 0; i < count; i++) points[i] = warp_point(p, x + 32 * i, y, 0x1p-61f);
    } else {
        UNROLL for (int i = 0; i < count; i++) {
            f32 w = form_at(p, 2, x + 32 * i, y);
            float2 point = warp_point(p, x + 32 * i, y, exact_reciprocal(w));
            points[i] = w == 0 ? NO_POINT : point;
        }
    }
}
