// Every point is first pulled inside the source and sampled with no branch, so that all loads are in
// flight at once. Those that had to move are then sampled again, with the border.
// The source has TAPS to 2^19 pixels a side, so that a coordinate in 2048ths fits an i32. It spans less
// than 2^32 bytes, and its pitch is a multiple of 4.
#define VALUE_BYTES 1

#include "geometry/points.h"
#include "geometry/sampler.h"
#include "geometry/window.h"

#define UNITS (8 / TAPS)
#define TAPS_BEFORE (TAPS / 4)

DEVICE void find_weights(u32* weights, u32 steps, const GLOBAL u32* cubic) {
#if TAPS == 2
    weights[1] = steps & 2047, weights[0] = 2048 - weights[1];
#else
    load_constant_words(weights, 4, cubic + 4 * (steps & 2047));
#endif
}

DEVICE u32 sample_inside(const Params p, Source src, float2 point, const GLOBAL u32* cubic) {
    u32 x = (i32)rint(2048 * point.x), y = (i32)rint(2048 * point.y), across[TAPS], down[TAPS], pairs[TAPS / 2];
    find_weights(across, x, cubic);
    find_weights(down, y, cubic);
    UNROLL for (int k = 0; k < TAPS / 2; k++) {
        pairs[k] = TAPS == 2 ? 2048 + across[1] * 0xffff : low_halves(across[2 * k], across[2 * k + 1]);
    }
    u32 misaligned = (u32)p.src_offset % 4, values[CHANNELS];
    u32 offset = ((y >> 11) - TAPS_BEFORE) * src.pitch + ((x >> 11) - TAPS_BEFORE) * CHANNELS + misaligned;
    const GLOBAL u8* window = steps_from(src.start - misaligned, offset / 4, 4);
    UNROLL for (int r = 0; r < TAPS; r++) {
        // The bias becomes the half that rounds. Linear sums are scaled so that the level is their top byte.
        i32 sums[CHANNELS];
        UNROLL for (int c = 0; c < CHANNELS; c++) sums[c] = 1024;
        weigh_window(sums, r ? steps_from(window, r, src.pitch) : window, 8 * (offset % 4), pairs);
        UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = (r ? values[c] : 0) + (TAPS == 2 ? 4 : 1) * down[r] * sums[c];
    }
    UNROLL for (int c = 0; c < CHANNELS; c++) values[c] = TAPS == 2 ? values[c] : clamp((i32)values[c] >> 22, 0, 0xff);
    return pack_unit(values, CHANNELS, TAPS == 2 ? 3 : 0);
}

// Whether no tap can lie inside, as in the corners of a turned image.
DEVICE bool is_far_outside(const Params p, float2 point) {
    return fmin(point.x, point.y) < -TAPS || point.x > p.src_width + TAPS || point.y > p.src_height + TAPS;
}

KERNEL(remap_bytes) {
    u32 x = 32 * UNITS * GROUP_X, y = GLOBAL_Y;
    if (y >= p.height) return;
    float2 points[UNITS];
    find_points(points, UNITS, p, SOURCE(map_x), SOURCE(map_y), x + THREAD_X, y);
    // A little short, so that rounding cannot reach the next pixel.
    f32 least = TAPS_BEFORE, right = p.src_width - (TAPS / 2 + 0.0625f), bottom = p.src_height - (TAPS / 2 + 0.0625f);
    u32 units[UNITS], moved = 0;
    UNROLL for (int i = 0; i < UNITS; i++) {
        float2 inside = make_float2(fmin(fmax(points[i].x, least), right), fmin(fmax(points[i].y, least), bottom));
        if (inside.x != points[i].x || inside.y != points[i].y) moved |= 1 << i;
        units[i] = sample_inside(p, SOURCE(src), inside, ARRAY(const u32, table));
    }
    if (moved && p.border == BORDER_CONSTANT) {
        UNROLL for (int i = 0; i < UNITS; i++) {
            if (!is_far_outside(p, points[i])) continue;
            units[i] = pack_unit(p.border_values, CHANNELS, 0);
            moved ^= 1 << i;
        }
    }
    NO_UNROLL while (moved) {
        u32 which = 31 - clz(moved), unit = 0;
        moved ^= 1 << which;
        float2 point = points[0];
        UNROLL for (int i = 1; i < UNITS; i++) point = which == i ? points[i] : point;
        Footprint footprint = find_footprint(p, point, ARRAY(const u32, table));
        if (footprint.is_constant) unit = pack_unit(p.border_values, CHANNELS, 0);
        NO_UNROLL for (u32 c = 0; c < CHANNELS && !footprint.is_constant; c++) {
            unit |= sample(p, SOURCE(src), &footprint, CHANNELS, c, 0) << (8 * c);
        }
        UNROLL for (int i = 0; i < UNITS; i++) units[i] = which == i ? unit : units[i];
    }
    Writer writer = make_writer(TARGET(dst), x, p.width, UNITS, CHANNELS);
    arrange_units(writer, units, UNITS, CHANNELS);
    write_units(writer, y, units, UNITS, CHANNELS);
}
