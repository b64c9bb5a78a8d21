#include "color/pixel.h"
#include "prelude/staged.h"

#define PIXELS 8
#define ROW_PIXELS (PIXELS * GROUP_WIDTH)
#define SRC_WORDS (PIXELS * SRC_BYTES / 4)

DEVICE void load_pixels(u32* pixels, const Params p, const GLOBAL u8* row, const GLOBAL u8* chroma_row, u32 x) {
    u32 words[SRC_WORDS];
#if IS_YUV
    u32 pairs[PIXELS / 4];
    // One branch for both planes lets their loads overlap.
    if (SRC_BYTES == 2) {
        load_span(words, SRC_WORDS, row + 2 * x, 2 * (p.width - x));
    } else if (is_whole_span(SRC_WORDS, row + x, p.width - x) && is_whole_span(SRC_WORDS, chroma_row + x, p.width - x)) {
        load_words(words, SRC_WORDS, row + x);
        load_words(pairs, PIXELS / 4, chroma_row + x);
    } else {
        load_window(words, SRC_WORDS, row, x, p.width);
        load_window(pairs, PIXELS / 4, chroma_row, x, p.width);
    }
    UNROLL for (int i = 0; i < PIXELS; i += 2) {
        Chroma chroma = SRC_BYTES == 1 ? weigh_chroma(p, span_value(pairs, i, 1), span_value(pairs, i + 1, 1))
                                       : weigh_chroma(p, byte_of(words[i / 2], 1), byte_of(words[i / 2], 3));
        UNROLL for (int j = i; j < i + 2; j++) pixels[j] = from_yuv(p, span_value(words, j * SRC_BYTES, 1), chroma);
    }
#else
    load_span(words, SRC_WORDS, row + x * SRC_BYTES, (p.width - x) * SRC_BYTES);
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

// Spans that are not aligned would each write parts of many sectors, so they go through group memory.
DEVICE void store_pixels(const u32* words, const int count, const Params p, Target dst, LOCAL u32* staged, bool is_aligned) {
    u32 x = PIXELS * GLOBAL_X;
    if (is_aligned) {
        store_span(words, count, ROW(dst, GLOBAL_Y) + x * p.dst_bytes, (p.width - x) * p.dst_bytes);
        return;
    }
    UNROLL for (int i = 0; i < count; i++) staged[staged_word(ROW_PIXELS * THREAD_Y + count * THREAD_X + i)] = words[i];
}

DEVICE void convert(const Params p, u32* pixels, Target dst, LOCAL u32* staged, bool is_aligned) {
    u32 words[PIXELS];
    if (p.swap) {
        UNROLL for (int i = 0; i < PIXELS; i++) pixels[i] = pick_bytes(pixels[i], 0, 0x3012);
    }
    if (p.makes_hsv) {
        UNROLL for (int i = 0; i < PIXELS; i++) pixels[i] = to_hsv(pixels[i]);
    }
    if (p.dst_bytes == 3) {
        UNROLL for (int i = 0; i < PIXELS / 4; i++) {
            words[3 * i] = pick_bytes(pixels[4 * i], pixels[4 * i + 1], 0x4210);
            words[3 * i + 1] = pick_bytes(pixels[4 * i + 1], pixels[4 * i + 2], 0x5421);
            words[3 * i + 2] = pick_bytes(pixels[4 * i + 2], pixels[4 * i + 3], 0x6542);
        }
        store_pixels(words, PIXELS * 3 / 4, p, dst, staged, is_aligned);
    } else if (p.dst_bytes == 4) {
        UNROLL for (int i = 0; i < PIXELS; i++) words[i] = pixels[i] | (SRC_BYTES == 4 ? 0 : 0xff000000);
        store_pixels(words, PIXELS, p, dst, staged, is_aligned);
    } else {
        UNROLL for (int i = 0; i < PIXELS; i++) set_span_value(words, i, 1, grey_of(p, pixels[i]));
        store_pixels(words, PIXELS / 4, p, dst, staged, is_aligned);
    }
}

KERNEL(convert_color) {
    SHARED u32 staged[STAGED_WORDS(ROW_PIXELS * GROUP_HEIGHT)];
    u32 x = PIXELS * GLOBAL_X, y = GLOBAL_Y, first = ROW_PIXELS * GROUP_X, pixels[PIXELS];
    bool is_aligned = ((u32)p.dst_offset | p.dst_pitch) % (p.dst_bytes == 4 ? 16 : 8) == 0;
    if (x < p.width && y < p.height) {
        load_pixels(pixels, p, ROW(SOURCE(src), y), ROW(SOURCE(chroma), y / 2), x);
        convert(p, pixels, TARGET(dst), staged, is_aligned);
    }
    if (is_aligned) return;
    group_barrier();
    u32 bytes = y < p.height ? min(p.width - first, (u32)ROW_PIXELS) * p.dst_bytes : 0;
    store_staged(staged, ROW_PIXELS * THREAD_Y, ROW(TARGET(dst), y) + first * p.dst_bytes, bytes, THREAD_X, GROUP_WIDTH);
}
