#include "color/pixel.h"
#include "prelude/span.h"

#define PIXELS 8
#define SRC_WORDS (PIXELS * SRC_BYTES / 4)

DEVICE void load_pixels(u32* pixels, const Params p, const GLOBAL u8* row, const GLOBAL u8* chroma_row, u32 x) {
    u32 words[SRC_WORDS];
    load_span(words, SRC_WORDS, row + x * SRC_BYTES, (p.width - x) * SRC_BYTES);
#if IS_YUV
    u32 pairs[PIXELS / 4];
    if (SRC_BYTES == 1) load_span(pairs, PIXELS / 4, chroma_row + x, p.width - x);
    UNROLL for (int i = 0; i < PIXELS; i += 2) {
        Chroma chroma = SRC_BYTES == 1 ? weigh_chroma(p, span_value(pairs, i, 1), span_value(pairs, i + 1, 1))
                                       : weigh_chroma(p, byte_of(words[i / 2], 1), byte_of(words[i / 2], 3));
        UNROLL for (int j = i; j < i + 2; j++) pixels[j] = from_yuv(p, span_value(words, j * SRC_BYTES, 1), chroma);
    }
#else
    UNROLL for (int i = 0; i < PIXELS; i++) {
        const int first = i * SRC_BYTES, last = first + SRC_BYTES - 1;
        pixels[i] = SRC_BYTES == 1 ? span_value(words, i, 1) * 0x010101
                                   : funnel(words[first / 4], words[last / 4], 8 * (first % 4));
    }
    if (SRC_BYTES == 3 && p.decoding == DECODE_HSV) {
        UNROLL for (int i = 0; i < PIXELS; i++) pixels[i] = from_hsv(pixels[i]);
    }
#endif
}

DEVICE u32 grey_of(const Params p, u32 rgb) {
    u32 sum = halves_dot_low(p.grey_weights[0] | p.grey_weights[1] << 16, rgb, 1 << 14);
    return halves_dot_high(p.grey_weights[2], rgb, sum) >> 15;
}

KERNEL(convert_color) {
    u32 x = PIXELS * GLOBAL_X, y = GLOBAL_Y, pixels[PIXELS], words[PIXELS];
    if (x >= p.width || y >= p.height) return;
    load_pixels(pixels, p, ROW(SOURCE(src), y), ROW(SOURCE(chroma), y / 2), x);
    if (p.swap) {
        UNROLL for (int i = 0; i < PIXELS; i++) pixels[i] = pick_bytes(pixels[i], 0, 0x3012);
    }
    if (p.makes_hsv) {
        UNROLL for (int i = 0; i < PIXELS; i++) pixels[i] = to_hsv(pixels[i]);
    }
    GLOBAL u8* to = ROW(TARGET(dst), y) + x * p.dst_bytes;
    u32 bytes = (p.width - x) * p.dst_bytes;
    if (p.dst_bytes == 3) {
        UNROLL for (int i = 0; i < PIXELS / 4; i++) {
            words[3 * i] = pick_bytes(pixels[4 * i], pixels[4 * i + 1], 0x4210);
            words[3 * i + 1] = pick_bytes(pixels[4 * i + 1], pixels[4 * i + 2], 0x5421);
            words[3 * i + 2] = pick_bytes(pixels[4 * i + 2], pixels[4 * i + 3], 0x6542);
        }
        store_span(words, PIXELS * 3 / 4, to, bytes);
    } else if (p.dst_bytes == 4) {
        UNROLL for (int i = 0; i < PIXELS; i++) words[i] = pixels[i] | (SRC_BYTES == 4 ? 0 : 0xff000000);
        store_span(words, PIXELS, to, bytes);
    } else {
        UNROLL for (int i = 0; i < PIXELS; i++) set_span_value(words, i, 1, grey_of(p, pixels[i]));
        store_span(words, PIXELS / 4, to, bytes);
    }
}
