#include "stereo/dense.h"
#include "stereo/guide.h"

// The valid pixels to the left and right, and six more.
#define VOTERS 8

// Continues the surface that starts with `value`, `distance` pixels to the right.
DEVICE i32 extended(Params p, Source slopes, u32 y, i32 value, u32 distance) {
    i32 rise = 0, run = 0;
    for (u32 row = max(y, 8u) - 8; row < min(y + 9, p.height); row++) {
        rise += ROW_OF(const i32, slopes, row)[0];
        run += ROW_OF(const i32, slopes, row)[1];
    }
    i32 steepest = run * p.unit / 8, length = min(distance, (u32)(max(value, 0) / p.unit));
    i32 change = clamp(rise, -steepest, steepest) * length / max(run, 1);
    return clamp(value - change, min(p.lowest, value), max(p.highest, value));
}

DEVICE i32 voted(Params p, Source src, Source guide, const GLOBAL u8* likeness, u32 x, u32 y, u32 left, u32 right) {
    const u32 color = guide_color(guide, p.channels, x, y);
    i32 values[VOTERS], weights[VOTERS], hidden = -ABSENT, total = 0;
    UNROLL for (int i = 0; i < VOTERS; i++) {
        u32 column = i == 0 ? right : left, row = y;
        i32 value = i < 2 ? value_or_absent(src, p.width, p.height, column, row) : ABSENT;
        // Distances 1, 2, 3, 4, 6, 8, 12, 16, 24 and 32.
        NO_UNROLL for (u32 far = 1; i >= 2 && far <= 32 && value == ABSENT; far += ((1u << highest_bit(far)) + 1) / 2) {
            column = x + (i / 2 - 2) * far;
            row = i % 2 ? y + far : y - far;
            value = value_or_absent(src, p.width, p.height, column, row);
        }
        values[i] = value;
        weights[i] = 0;
        if (value == ABSENT) continue;
        // At this value and below, the surface to the right hides the pixel from the right camera.
        if (i == 0) hidden = value - p.unit * (i32)min(right - x - 1, 65536u);
        i32 alike = likeness[bytes_distance(guide_color(guide, p.channels, column, row), color)];
        weights[i] = (alike + 2) * (i < 2 ? 3 : 1) * (value <= hidden ? 16 : 1);
    }
    if (values[0] < values[1]) weights[0] += 64;
    else if (values[1] != ABSENT) weights[1] += 64;

    i32 median = ABSENT;
    UNROLL for (int i = 0; i < VOTERS; i++) total += weights[i];
    UNROLL for (int i = 0; i < VOTERS; i++) {
        i32 up_to = 0;
        UNROLL for (int j = 0; j < VOTERS; j++) up_to += values[j] <= values[i] ? weights[j] : 0;
        if (2 * up_to >= total) median = min(median, values[i]);
    }
    return median;
}

KERNEL(dense_fill) {
    const u32 x = GLOBAL_X, y = GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    i32 value = value_at(x, y);
    if (value == ABSENT) {
        const GLOBAL u32* sides = ROW_OF(const u32, SOURCE(sides), y) + x / 32 * 3;
        u32 behind = sides[0] << (31 - x % 32), ahead = sides[0] >> x % 32;
        u32 left = behind ? x - clz(behind) : sides[1], right = ahead ? x + lowest_bit(ahead) : sides[2];
        if (left == NOWHERE && right != NOWHERE) value = extended(p, SOURCE(slopes), y, value_at(right, y), right - x);
        else value = voted(p, SOURCE(src), SOURCE(guide), ARRAY(const u8, likeness), x, y, left, right);
    }
    ROW_OF(i16, TARGET(dst), y)[x] = value == ABSENT ? INVALID : value;
}
