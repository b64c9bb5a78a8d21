// A thread takes 4 pixels of a row: it makes them invalid, prefilters them, and sums the slopes of
// the window's width from each. A group writes `columns` pixels, and reads a window further.
#include "stereo/disparity.h"

// The Sobel slopes along x, with replicated borders.
DEVICE void find_slopes(i32* slopes, Source image, i32 x, i32 y, i32 width, i32 height) {
    const GLOBAL u8 *above = ROW(image, max(y - 1, 0)), *here = ROW(image, y), *below = ROW(image, min(y + 1, height - 1));
    i32 smoothed[6];
    UNROLL for (int i = 0; i < 6; i++) {
        u32 column = clamp(x + i - 1, 0, width - 1);
        smoothed[i] = above[column] + 2 * here[column] + below[column];
    }
    UNROLL for (int i = 0; i < 4; i++) slopes[i] = smoothed[i + 2] - smoothed[i];
}

DEVICE u32 capped(const i32* slopes, i32 cap) {
    u32 word;
    UNROLL for (int i = 0; i < 4; i++) set_span_value(&word, i, 1, clamp(slopes[i], -cap, cap) + cap);
    return word;
}

KERNEL(bm_prepare) {
    SHARED ALIGNED(16) u32 magnitudes[4 * GROUP_WIDTH];
    SHARED u32 sums_of_four[GROUP_WIDTH];
    const u32 first = 4 * THREAD_X, x = GROUP_X * p.columns + first, y = GROUP_Y;
    const bool writes = first < p.columns && x < p.width;
    i32 slopes[4] = {0, 0, 0, 0};
    if (x < p.width && (p.cap > 0 || p.texture_window > 0)) find_slopes(slopes, SOURCE(left), x, y, p.width, p.height);
    if (writes && p.cap > 0) {
        i32 right_slopes[4];
        find_slopes(right_slopes, SOURCE(right), x, y, p.width, p.height);
        ROW_OF(u32, TARGET(filtered_left), y)[x / 4] = capped(slopes, p.cap);
        ROW_OF(u32, TARGET(filtered_right), y)[x / 4] = capped(right_slopes, p.cap);
    }
    const u32 invalid[2] = {both_halves((u16)INVALID), both_halves((u16)INVALID)};
    if (writes) store_span(invalid, 2, ROW(TARGET(dst), y) + 2 * x, 2 * (p.width - x));

    u32 own[4], sums[4] = {0, 0, 0, 0};
    UNROLL for (int i = 0; i < 4; i++) own[i] = max(slopes[i], -slopes[i]);
    store_local_words(own, 4, magnitudes + first);
    sums_of_four[THREAD_X] = own[0] + own[1] + own[2] + own[3];
    group_barrier();
    if (!writes || p.texture_window == 0) return;
    for (u32 i = 0; i < p.texture_window / 4; i++) sums[0] += sums_of_four[THREAD_X + i];
    for (u32 i = p.texture_window & ~3u; i < p.texture_window; i++) sums[0] += magnitudes[first + i];
    UNROLL for (int i = 0; i < 3; i++) sums[i + 1] = sums[i] - own[i] + magnitudes[first + p.texture_window + i];
    store_words(sums, 4, ROW_OF(u32, TARGET(textures), y) + x);
}
