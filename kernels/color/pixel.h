// Conversions of one pixel, which is a word with its first channel in the lowest byte. The fourth
// byte of a result is unspecified.
#include "prelude/packed.h"

#define DECODE_HSV 1
#define DECODE_YUV 2

DEVICE u32 pack_pixel(u32 first, u32 second, u32 third) { return pick_bytes(pick_bytes(first, second, 0x40), third, 0x410); }

// What U and V add to red, green and blue, rounding included.
typedef struct {
    i32 red, green, blue;
} Chroma;

// `p.yuv` holds `YuvEncoding::coefficients`.
DEVICE Chroma weigh_chroma(const Params p, u32 stored_u, u32 stored_v) {
    i32 u = (i32)stored_u - 128, v = (i32)stored_v - 128, rounding = 1 << 19;
    Chroma chroma = {p.yuv[2] * v + rounding, p.yuv[3] * v + p.yuv[4] * u + rounding, p.yuv[5] * u + rounding};
    return chroma;
}

DEVICE u32 yuv_level(i32 sum) { return clamp(sum >> 20, 0, 255); }

DEVICE u32 from_yuv(const Params p, u32 y, Chroma chroma) {
    i32 luma = p.yuv[1] * max((i32)y - p.yuv[0], 0);
    return pack_pixel(yuv_level(luma + chroma.red), yuv_level(luma + chroma.green), yuv_level(luma + chroma.blue));
}

// The channel that is strongest at the hue `peak`.
DEVICE u32 hsv_level(u32 hsv, i32 peak) {
    i32 apart = abs((i32)(byte_of(hsv, 0) % 180) - peak);
    u32 fade = clamp(min(apart, 180 - apart) - 30, 0, 30);
    return (byte_of(hsv, 2) * (7650 - byte_of(hsv, 1) * fade) + 3825) / 7650;
}

DEVICE u32 from_hsv(u32 hsv) { return pack_pixel(hsv_level(hsv, 0), hsv_level(hsv, 60), hsv_level(hsv, 120)); }

// The low 24 bits are dividend / divisor, rounded, and anything if the divisor is 0. No quotient of
// the two dividends in use is within 4 units of the last place of a half, so rough division is exact.
DEVICE u32 rounded_quotient(f32 dividend, u32 divisor) {
#if NVIDIA_ARCH
    f32 reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"((f32)divisor));
    return as_uint(fma(dividend, reciprocal, 8388608.0f));
#else
    return as_uint(dividend / (f32)divisor + 8388608.0f);
#endif
}

DEVICE u32 to_hsv(u32 rgb) {
    i32 red = byte_of(rgb, 0), green = byte_of(rgb, 1), blue = byte_of(rgb, 2);
    i32 value = max(max(red, green), blue), spread = value - min(min(red, green), blue);
    i32 turn = value == green ? blue - red + 2 * spread : red - green + 4 * spread;
    turn = value == red ? green - blue : turn;
    u32 saturation = (spread * rounded_quotient(255 * 4096, value) + 2048) >> 12;
    u32 hue = (i32)((turn * rounded_quotient(30 * 4096, spread) + 2048) << 8) >> 20;
    return pack_pixel(min(hue, hue + 180), saturation, value);
}
