#include "color/pixel.wgsl"
#include "prelude/staged.wgsl"

#define PIXELS 8
#define ROW_PIXELS (PIXELS * GROUP_WIDTH)
#define SRC_WORDS (PIXELS * SRC_BYTES / 4)

var<workgroup> staged: array<u32, STAGED_WORDS(ROW_PIXELS * GROUP_HEIGHT)>;

fn staged_value(word: u32) -> u32 { return staged[word]; }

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

fn is_aligned() -> bool { return (START(dst) | PITCH(dst)) % select(8u, 16u, p.dst_bytes == 4) == 0; }

fn store_pixels<N>(words: array<u32, N>, at: u32, bytes: u32) {
    if is_aligned() {
        store_span<dst, N>(words, at, bytes);
        return;
    }
    UNROLL for (var i = 0u; i < N; i++) { staged[staged_word(ROW_PIXELS * THREAD_Y + N * THREAD_X + i)] = words[i]; }
}

fn convert(x: u32, y: u32) {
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
        store_pixels<PIXELS * 3 / 4>(words, at, bytes);
    } else if p.dst_bytes == 4 {
        UNROLL for (var i = 0; i < PIXELS; i++) { pixels[i] |= select(0xff000000u, 0u, SRC_BYTES == 4); }
        store_pixels<PIXELS>(pixels, at, bytes);
    } else {
        var words: array<u32, PIXELS / 4>;
        UNROLL for (var i = 0; i < PIXELS; i++) { set_span_value(words, i, 1, grey_of(pixels[i])); }
        store_pixels<PIXELS / 4>(words, at, bytes);
    }
}

fn convert_color() {
    let y = GLOBAL_Y; let first = ROW_PIXELS * GROUP_X;
    if PIXELS * GLOBAL_X < p.width && y < p.height { convert(PIXELS * GLOBAL_X, y); }
    if is_aligned() { return; }
    group_barrier();
    let bytes = select(0, min(p.width - first, ROW_PIXELS) * p.dst_bytes, y < p.height);
    store_staged<dst>(ROW_PIXELS * THREAD_Y, ROW(dst, y) + first * p.dst_bytes, bytes, THREAD_X, GROUP_WIDTH);
}
