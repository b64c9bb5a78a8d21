#include "color/pixel.wgsl"
#include "prelude/span.wgsl"

#define PIXELS 8
#define SRC_WORDS (PIXELS * SRC_BYTES / 4)

fn load_pixels(x: u32, y: u32) -> array<u32, PIXELS> {
    let words = load_span<src, SRC_WORDS>(ROW(src, y) + x * SRC_BYTES, (p.width - x) * SRC_BYTES);
    var pixels: array<u32, PIXELS>;
#if IS_YUV == 1 && SRC_BYTES == 1
    let pairs = load_span<chroma, PIXELS / 4>(ROW(chroma, y / 2) + x, p.width - x);
#endif
    UNROLL for (var i = 0u; i < PIXELS; i++) {
#if IS_YUV == 1 && SRC_BYTES == 1
        pixels[i] = from_yuv(span_value(words, i, 1), weigh_chroma(span_value(pairs, i & ~1u, 1), span_value(pairs, i | 1, 1)));
#elif IS_YUV == 1
        pixels[i] = from_yuv(span_value(words, 2 * i, 1), weigh_chroma(byte_of(words[i / 2], 1), byte_of(words[i / 2], 3)));
#elif SRC_BYTES == 1
        pixels[i] = span_value(words, i, 1) * 0x010101;
#else
        pixels[i] = funnel(words[i * SRC_BYTES / 4], words[((i + 1) * SRC_BYTES - 1) / 4], 8 * (i * SRC_BYTES % 4));
#endif
    }
#if SRC_BYTES == 3
    if p.decoding == DECODE_HSV {
        UNROLL for (var i = 0; i < PIXELS; i++) { pixels[i] = from_hsv(pixels[i]); }
    }
#endif
    return pixels;
}

fn grey_of(pixel: u32) -> u32 {
    return (dot(unpack_pixel(pixel), vec3(p.grey_weights[0], p.grey_weights[1], p.grey_weights[2])) + (1 << 14)) >> 15;
}

fn convert_color() {
    let x = PIXELS * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    var pixels = load_pixels(x, y);
    if p.swap != 0 {
        UNROLL for (var i = 0; i < PIXELS; i++) { pixels[i] = pick_bytes(pixels[i], 0, 0x3012); }
    }
    if p.makes_hsv != 0 {
        UNROLL for (var i = 0; i < PIXELS; i++) { pixels[i] = to_hsv(pixels[i]); }
    }
    let at = ROW(dst, y) + x * p.dst_bytes; let bytes = (p.width - x) * p.dst_bytes;
    if p.dst_bytes == 3 {
        var words: array<u32, PIXELS * 3 / 4>;
        UNROLL for (var i = 0u; i < 3 * PIXELS; i++) { set_span_value(words, i, 1, byte_of(pixels[i / 3], i % 3)); }
        store_span<dst, PIXELS * 3 / 4>(words, at, bytes);
    } else if p.dst_bytes == 4 {
        UNROLL for (var i = 0; i < PIXELS; i++) { pixels[i] |= select(0xff000000u, 0u, SRC_BYTES == 4); }
        store_span<dst, PIXELS>(pixels, at, bytes);
    } else {
        var words: array<u32, PIXELS / 4>;
        UNROLL for (var i = 0; i < PIXELS; i++) { set_span_value(words, i, 1, grey_of(pixels[i])); }
        store_span<dst, PIXELS / 4>(words, at, bytes);
    }
}
