// Conversions of one pixel, as pixel.h describes them.
#include "prelude/packed.wgsl"

const DECODE_HSV = 1u;
const DECODE_YUV = 2u;

fn pack_pixel(channels: vec3u) -> u32 { return channels.x | (channels.y << 8) | (channels.z << 16); }
fn unpack_pixel(pixel: u32) -> vec3u { return (vec3(pixel) >> vec3u(0, 8, 16)) & vec3u(0xff); }

fn weigh_chroma(stored_u: u32, stored_v: u32) -> vec3i {
    let u = i32(stored_u) - 128; let v = i32(stored_v) - 128;
    return vec3(p.yuv[2] * v, p.yuv[3] * v + p.yuv[4] * u, p.yuv[5] * u) + (1 << 19);
}

fn yuv_levels(y: u32, weighed: vec3i) -> vec3u {
    let sums = p.yuv[1] * max(i32(y) - p.yuv[0], 0) + weighed;
    return vec3u(clamp(sums >> vec3u(20), vec3i(0), vec3i(255)));
}

fn from_yuv(y: u32, weighed: vec3i) -> u32 { return pack_pixel(yuv_levels(y, weighed)); }

fn from_hsv(hsv: u32) -> u32 {
    let apart = abs(i32(byte_of(hsv, 0) % 180) - vec3i(0, 60, 120));
    let fade = vec3u(clamp(min(apart, 180 - apart) - 30, vec3i(0), vec3i(30)));
    return pack_pixel((byte_of(hsv, 2) * (7650 - byte_of(hsv, 1) * fade) + 3825) / 7650);
}

fn rounded_quotient(dividend: f32, divisor: i32) -> i32 { return i32(round(dividend / f32(max(divisor, 1)))); }

fn to_hsv(pixel: u32) -> u32 {
    let color = vec3i(unpack_pixel(pixel));
    let value = max(max(color.r, color.g), color.b);
    let spread = value - min(min(color.r, color.g), color.b);
    var turn = select(color.r - color.g + 4 * spread, color.b - color.r + 2 * spread, value == color.g);
    turn = select(turn, color.g - color.b, value == color.r);
    let saturation = (spread * rounded_quotient(255.0 * 4096.0, value) + 2048) >> 12;
    let hue = u32((turn * rounded_quotient(30.0 * 4096.0, spread) + 2048) >> 12);
    return pack_pixel(vec3(min(hue, hue + 180), u32(saturation), u32(value)));
}
