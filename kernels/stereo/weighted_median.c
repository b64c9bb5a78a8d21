// A thread holds its window in registers, two values and four weights to a word, and bisects between
// the least and the greatest value. Values are raised by 32768, so that they are unsigned.
#include "stereo/guide.h"

#define SIDE (2 * MAX_RADIUS + 1)
#define TAPS (SIDE * SIDE)
#define PAIRS ((TAPS + 1) / 2)
#define QUADS ((TAPS + 3) / 4)
#define TILE_WIDTH (GROUP_WIDTH + SIDE - 1)
#define TILE_AREA (TILE_WIDTH * (GROUP_HEIGHT + SIDE - 1))
#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)

DEVICE void drop_taps_beyond(u32* weights, i32 radius) {
    UNROLL for (int tap = 0; tap < TAPS; tap++) {
        const int dx = tap % SIDE - MAX_RADIUS, dy = tap / SIDE - MAX_RADIUS;
        if (max(max(dx, -dx), max(dy, -dy)) > radius) weights[tap / 4] &= ~(0xffu << (8 * (tap % 4)));
    }
}

// Clamped to `middle` and `middle + 1`, the values above `middle` count one more than the others.
DEVICE u32 weight_above(const u32* values, const u32* weights, u32 total, u32 middle) {
    u32 low = both_halves(middle), high = both_halves(middle + 1), sum = -middle * total;
    UNROLL for (int i = 0; i < PAIRS; i++) {
        u32 clamped = halves_min(halves_max(values[i], low), high);
        sum = i % 2 ? halves_dot_high(clamped, weights[i / 2], sum) : halves_dot_low(clamped, weights[i / 2], sum);
    }
    return sum;
}

KERNEL(weighted_median) {
    // The guide's colour; the value in the low half, and the factor of its weight in the high half.
    SHARED uint2 tile[TILE_AREA];
    SHARED u32 table[TABLE_WORDS];
    const u32 thread = THREAD_Y * GROUP_WIDTH + THREAD_X;
    if (thread < TABLE_WORDS) table[thread] = ARRAY(const u32, weights)[thread];
    for (u32 i = thread; i < TILE_AREA; i += THREADS) {
        i32 wanted_x = GROUP_X * GROUP_WIDTH + i % TILE_WIDTH - MAX_RADIUS;
        i32 wanted_y = GROUP_Y * GROUP_HEIGHT + i / TILE_WIDTH - MAX_RADIUS;
        i32 x = clamp(wanted_x, 0, (i32)p.width - 1), y = clamp(wanted_y, 0, (i32)p.height - 1);
        i32 value = ROW_OF(const i16, SOURCE(src), y)[x];
        u32 factor = value != INVALID && x == wanted_x && y == wanted_y;
        tile[i] = make_uint2(guide_color(SOURCE(guide), p.channels, x, y), (value - INVALID) | factor << 16);
    }
    group_barrier();
    if (GLOBAL_X >= p.width || GLOBAL_Y >= p.height) return;

    const LOCAL uint2* window = tile + THREAD_Y * TILE_WIDTH + THREAD_X;
    u32 center = window[MAX_RADIUS * TILE_WIDTH + MAX_RADIUS].x, values[PAIRS], weights[QUADS];
    UNROLL for (int tap = 0; tap < TAPS; tap++) {
        uint2 entry = window[tap / SIDE * TILE_WIDTH + tap % SIDE];
        u32 weight = ((const LOCAL u8*)table)[bytes_distance(entry.x, center)] * (entry.y >> 16);
        set_span_value(weights, tap, 1, weight);
        values[tap / 2] = low_halves(tap % 2 ? values[tap / 2] : entry.y, entry.y);
    }
    if (p.radius < MAX_RADIUS) drop_taps_beyond(weights, p.radius);

    u32 total = 0, least = values[0], greatest = values[0];
    UNROLL for (int i = 0; i < QUADS; i++) total = bytes_dot(weights[i], 0x01010101, total);
    UNROLL for (int i = 1; i < PAIRS; i++) {
        least = halves_min(least, values[i]);
        greatest = halves_max(greatest, values[i]);
    }
    u32 low = min(half_of(least, 0), half_of(least, 1)), high = max(half_of(greatest, 0), half_of(greatest, 1));
    NO_UNROLL while (low < high) {
        u32 middle = (low + high) / 2;
        if (2 * weight_above(values, weights, total, middle) <= total) high = middle;
        else low = middle + 1;
    }
    ROW_OF(i16, TARGET(dst), GLOBAL_Y)[GLOBAL_X] = total == 0 ? INVALID : (i32)low + INVALID;
}
