// A thread copies 4 pixels, of which two may change. Few pixels lie at a jump, so the group lists
// them, and shares out their windows a column at a time.
#include "stereo/disparity.h"

#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)
#define CANDIDATES 5
#define UNLISTED 0xffffffffu
// The weights of the places come after those of the colour differences.
#define COLORS 256

DEVICE i32 value_at(const GLOBAL u8* at) { return VALUE_BYTES == 1 ? *at : *(const GLOBAL i16*)at; }

// The pixel's own value, and those above, left, below and right.
DEVICE void load_candidates(i32* values, Source map, u32 x, u32 y) {
    const GLOBAL u8* at = ROW(map, y) + VALUE_BYTES * x;
    values[0] = value_at(at);
    values[1] = value_at(at - map.pitch), values[2] = value_at(at - VALUE_BYTES);
    values[3] = value_at(at + map.pitch), values[4] = value_at(at + VALUE_BYTES);
}

#if NVIDIA_ARCH
DEVICE u32 distance_between(i32 a, i32 b) { PTX3("sad.s32", a, b, 0); }
#else
DEVICE u32 distance_between(i32 a, i32 b) { return abs_diff(a, b); }
#endif

// Adds what each candidate costs in one column of the window around (x, y).
DEVICE void weigh_column(
    u32* sums, Source map, Source guide, const GLOBAL u32* weights, u32 x, u32 y, u32 across, u32 radius, u32 height,
    u32 max_steps, u32 channels, const int colors
) {
    const u32 side = 2 * radius + 1, column = x + across - radius, top = max(y, radius) - radius;
    const GLOBAL u8 *values = ROW(map, top) + VALUE_BYTES * column, *pixel = ROW(guide, top) + channels * column;
    const GLOBAL u32* by_place = weights + COLORS + (top + radius - y) * side + across;
    i32 candidates[CANDIDATES], center[3];
    load_candidates(candidates, map, x, y);
    UNROLL for (int i = 0; i < colors; i++) center[i] = (ROW(guide, y) + channels * x)[i];
    for (u32 rows = min(y + radius + 1, height) - top; rows > 0; rows--) {
        u32 apart = 0;
        UNROLL for (int i = 0; i < colors; i++) apart = max(apart, distance_between(pixel[i], center[i]));
        const i32 value = value_at(values);
        u32 weight = (load_constant(weights + apart) * load_constant(by_place) + 2048) >> 12;
        if (value == INVALID) weight = 0;
        UNROLL for (int c = 0; c < CANDIDATES; c++) sums[c] += weight * min(distance_between(value, candidates[c]), max_steps);
        values += map.pitch, pixel += guide.pitch, by_place += side;
    }
}

KERNEL(bilateral_sweep) {
    SHARED u32 count, places[2 * THREADS], costs[CANDIDATES][2 * THREADS];
    const u32 thread = THREAD_Y * GROUP_WIDTH + THREAD_X, x = 4 * GLOBAL_X, y = GLOBAL_Y, first = (y + p.parity) % 2;
    const bool is_inside = x < p.width && y < p.height;
    const Source map = SOURCE(src), guide = SOURCE(guide);
    u32 words[VALUE_BYTES], slots[2];
    i32 own[2][CANDIDATES];
    if (thread == 0) count = 0;
    if (is_inside) load_span(words, VALUE_BYTES, ROW(map, y) + VALUE_BYTES * x, VALUE_BYTES * (p.width - x));
    UNROLL for (int i = 0; i < 2; i++) {
        const u32 column = x + first + 2 * i;
        UNROLL for (int c = 0; c < CANDIDATES; c++) own[i][c] = INVALID;
        if (column > 0 && column + 1 < p.width && y > 0 && y + 1 < p.height) load_candidates(own[i], map, column, y);
    }
    group_barrier();

    UNROLL for (int i = 0; i < 2; i++) {
        u32 jump = 0;
        UNROLL for (int c = 1; c < CANDIDATES; c++) {
            if (min(own[i][0], own[i][c]) != INVALID) jump = max(jump, distance_between(own[i][0], own[i][c]));
        }
        slots[i] = UNLISTED;
        if (jump < p.least_jump) continue;
        slots[i] = atomic_add(&count, 1u);
        places[slots[i]] = 4 * thread + first + 2 * i;
        UNROLL for (int c = 0; c < CANDIDATES; c++) costs[c][slots[i]] = 0;
    }
    group_barrier();

    const u32 side = 2 * p.radius + 1;
    const GLOBAL u32* weights = ARRAY(const u32, weights);
    for (u32 job = thread; job < count * side; job += THREADS) {
        const u32 slot = job / side, across = job % side, place = places[slot];
        const u32 center_x = 4 * GROUP_WIDTH * GROUP_X + place % (4 * GROUP_WIDTH);
        const u32 center_y = GROUP_HEIGHT * GROUP_Y + place / (4 * GROUP_WIDTH);
        if (center_x + across - p.radius >= p.width) continue;
        u32 sums[CANDIDATES] = {0, 0, 0, 0, 0};
#define WEIGH(colors) weigh_column(sums, map, guide, weights, center_x, center_y, across, p.radius, p.height, p.max_steps, p.channels, colors)
        if (p.channels == 1) WEIGH(1);
        else WEIGH(3);
        UNROLL for (int c = 0; c < CANDIDATES; c++) atomic_add(&costs[c][slot], sums[c]);
    }
    group_barrier();

    UNROLL for (int i = 0; i < 2; i++) {
        if (slots[i] == UNLISTED) continue;
        u32 least = costs[0][slots[i]];
        i32 best = own[i][0];
        UNROLL for (int c = 1; c < CANDIDATES; c++) {
            if (own[i][c] != INVALID && costs[c][slots[i]] < least) least = costs[c][slots[i]], best = own[i][c];
        }
        words[VALUE_BYTES * i / 2] ^= (u32)(u16)(best ^ own[i][0]) << (8 * VALUE_BYTES * (first + 2 * i) % 32);
    }
    if (is_inside) store_span(words, VALUE_BYTES, ROW(TARGET(dst), y) + VALUE_BYTES * x, VALUE_BYTES * (p.width - x));
}
