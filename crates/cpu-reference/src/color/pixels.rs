//! Conversions of a vector of pixels. Each is a word with its first channel in the lowest byte.

use fearless_simd::prelude::*;
use gpumat_core::color::{GREY_SHIFT, GREY_WEIGHTS, YUV_SHIFT};

#[inline(always)]
pub(super) fn unpack<S: Simd>(pixels: S::i32s) -> [S::i32s; 3] {
    [pixels & 0xff, (pixels >> 8) & 0xff, (pixels >> 16) & 0xff]
}

#[inline(always)]
fn pack<S: Simd>(first: S::i32s, second: S::i32s, third: S::i32s) -> S::i32s {
    first | (second << 8) | (third << 16)
}

/// The two vectors of pixels in a vector of Y, U, Y, V.
#[inline(always)]
pub(super) fn from_yuyv<S: Simd>(bytes: S::u8s, coefficients: &[i32; 6]) -> [S::i32s; 2] {
    let [black, luma, red_v, green_v, green_u, blue_u] = *coefficients;
    let (pairs, rounding) = (bytes.bitcast::<S::i32s>(), 1 << (YUV_SHIFT - 1));
    let (u, v) = ((pairs >> 8) & 0xff, (pairs >> 24) & 0xff);
    let above_black = bytes.saturating_sub(black as u8).bitcast::<S::i32s>();
    let lumas = [(above_black & 0xff) * luma, ((above_black >> 16) & 0xff) * luma];
    let red = yuv_levels::<S>(lumas, v * red_v + (rounding - 128 * red_v));
    let green = v * green_v + u * green_u + (rounding - 128 * (green_v + green_u));
    let green = yuv_levels::<S>(lumas, green);
    let blue = yuv_levels::<S>(lumas, u * blue_u + (rounding - 128 * blue_u));
    let (first, second) = (red | (green << 8)).interleave(blue);
    [first.bitcast(), second.bitcast()]
}

/// One channel of the even and the odd pixels. Only the high half of each sum matters.
#[inline(always)]
fn yuv_levels<S: Simd>([even, odd]: [S::i32s; 2], chroma: S::i32s) -> S::i16s {
    let halves = (((even + chroma) >> 16) & 0xffff) | ((odd + chroma) & !0xffff);
    (halves.bitcast::<S::i16s>() >> (YUV_SHIFT - 16)).max(0).min(255)
}

#[inline(always)]
pub(super) fn from_hsv<S: Simd>(pixels: S::i32s) -> S::i32s {
    let [hue, saturation, value] = unpack::<S>(pixels);
    let hsv = [hue.simd_ge(180).select(hue - 180, hue), saturation, value];
    pack::<S>(hsv_level::<S>(hsv, 0), hsv_level::<S>(hsv, 60), hsv_level::<S>(hsv, 120))
}

/// The channel that is strongest at the hue `peak`.
#[inline(always)]
fn hsv_level<S: Simd>([hue, saturation, value]: [S::i32s; 3], peak: i32) -> S::i32s {
    // The distance around the circle is 90 less that from the opposite hue.
    let from_opposite = ((hue - peak).abs() - 90).abs();
    let kept = (from_opposite - 30).max(0).min(30);
    let product = value * (saturation * (kept - 30) + 7650);
    // The extra half outweighs the error of the f32 product.
    ((product.to_float::<S::f32s>() + 3825.5) * (1.0 / 7650.0)).to_int()
}

/// No quotient of the two dividends in use is near enough to a half for f32 to round it wrongly.
#[inline(always)]
fn rounded_quotient<S: Simd>(simd: S, dividend: f32, divisor: S::i32s) -> S::i32s {
    (S::f32s::splat(simd, dividend) / divisor.max(1).to_float::<S::f32s>() + 0.5).to_int()
}

#[inline(always)]
pub(super) fn to_hsv<S: Simd>(simd: S, pixels: S::i32s) -> S::i32s {
    let [red, green, blue] = unpack::<S>(pixels);
    let value = red.max(green).max(blue);
    let spread = value - red.min(green).min(blue);
    let turn = value.simd_eq(green).select(blue - red + (spread << 1), red - green + (spread << 2));
    let turn = value.simd_eq(red).select(green - blue, turn);
    let saturation = (spread * rounded_quotient(simd, 255.0 * 4096.0, value) + 2048) >> 12;
    let hue = (turn * rounded_quotient(simd, 30.0 * 4096.0, spread) + 2048) >> 12;
    pack::<S>(hue + ((hue >> 31) & 180), saturation, value)
}

#[inline(always)]
pub(super) fn to_grey<S: Simd>(simd: S, pixels: S::i32s) -> S::i32s {
    let [red, green, blue] = GREY_WEIGHTS;
    let outer_weights: S::i16s = S::u32s::splat(simd, red | blue << 16).bitcast();
    let green_weights: S::i16s = S::u32s::splat(simd, green).bitcast();
    let halves: S::u16s = pixels.bitcast();
    let outer = (halves & 0xff).cast_signed().pairwise_dot_product(outer_weights);
    let green = (halves >> 8).cast_signed().pairwise_dot_product(green_weights);
    (outer + green + (1 << (GREY_SHIFT - 1))) >> GREY_SHIFT
}
