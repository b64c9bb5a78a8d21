// Reads an image of VALUE_BYTES at any point, with TAPS × TAPS taps and any border.
#include "geometry/units.h"
#include "prelude/border.h"
#include "prelude/words.h"

#define MAX_COORDINATE 16777216.0f

// The taps along one axis: their pixels, with -1 for the constant, and their weights as bits.
typedef struct {
    i32 pixels[TAPS];
    u32 weights[TAPS];
} AxisTaps;

typedef struct {
    AxisTaps columns, rows;
    bool is_constant;
} Footprint;

// `cubic` holds the integer weights of each fraction.
DEVICE AxisTaps find_taps(f32 coordinate, i32 length, u32 border, const GLOBAL u32* cubic) {
    AxisTaps taps;
    coordinate = fmin(fmax(coordinate, -MAX_COORDINATE), MAX_COORDINATE);
#if TAPS == 1
    i32 base = (i32)rint(coordinate);
#elif VALUE_BYTES == 4
    f32 whole = floor(coordinate), t = coordinate - whole, u = 1 - t;
    i32 base = (i32)whole;
#if TAPS == 2
    f32 weights[2] = {u, t};
#else
    f32 weights[4] = {-0.75f * t * u * u, u * (1 + t - 1.25f * t * t), t * (1 + u - 1.25f * u * u), -0.75f * u * t * t};
#endif
    UNROLL for (int k = 0; k < TAPS; k++) taps.weights[k] = as_uint(weights[k]);
#else
    f32 whole = trunc(coordinate);
    i32 steps = (i32)rint(2048 * (coordinate - whole)), base = (i32)whole + (steps >> 11);
    u32 fraction = steps & 2047, unit = VALUE_BYTES == 1 ? 1 : 16;
#if TAPS == 2
    taps.weights[0] = unit * (2048 - fraction), taps.weights[1] = unit * fraction;
#else
    load_constant_words(taps.weights, 4, cubic + 4 * fraction);
#endif
#endif
    UNROLL for (int k = 0; k < TAPS; k++) taps.pixels[k] = base - TAPS / 4 + k;
    if (taps.pixels[0] < 0 || taps.pixels[TAPS - 1] >= length) {
        UNROLL for (int k = 0; k < TAPS; k++) taps.pixels[k] = border_index(taps.pixels[k], length, border);
    }
    return taps;
}

DEVICE Footprint find_footprint(const Params p, float2 point, const GLOBAL u32* cubic) {
    Footprint footprint;
    footprint.columns = find_taps(point.x, p.src_width, p.border, cubic);
    footprint.rows = find_taps(point.y, p.src_height, p.border, cubic);
    i32 all_columns = -1, all_rows = -1;
    UNROLL for (int k = 0; k < TAPS; k++) all_columns &= footprint.columns.pixels[k], all_rows &= footprint.rows.pixels[k];
    footprint.is_constant = isnan(point.x) || isnan(point.y) || (all_columns | all_rows) < 0;
    return footprint;
}

// `sign` is the sign bit of a signed depth, and else 0.
DEVICE u32 sample(const Params p, Source src, const Footprint* at, u32 channels, u32 channel, u32 sign) {
    u32 outside = p.border_values[0], values[TAPS][TAPS];
    UNROLL for (int c = 1; c < 4; c++) outside = channel == c ? p.border_values[c] : outside;
    UNROLL for (int k = 0; k < TAPS; k++) {
        i32 column = at->columns.pixels[k];
        const GLOBAL u8* top = steps_from(src.start, max(column, 0) * channels + channel, VALUE_BYTES);
        UNROLL for (int r = 0; r < TAPS; r++) {
            i32 row = at->rows.pixels[r];
            u32 value = load_value(steps_from(top, max(row, 0), src.pitch), VALUE_BYTES);
            values[r][k] = (row | column) < 0 ? outside : value;
        }
    }
#if TAPS == 1
    u32 result = values[0][0];
#elif VALUE_BYTES == 4
    u32 result = 0;
    UNROLL for (int r = 0; r < TAPS; r++) {
        u32 row_sum = 0;
        UNROLL for (int k = 0; k < TAPS; k++) row_sum = add_weighed(row_sum, at->columns.weights[k], values[r][k]);
        result = add_weighed(result, at->rows.weights[r], row_sum);
    }
#else
    // 16 bits are lowered to the range of i16 by the first sum's bias, and raised again at the end.
    i32 sum = VALUE_BYTES == 1 ? 1 << 21 : 1 << 14;
    UNROLL for (int r = 0; r < TAPS; r++) {
        u32 row_sum = VALUE_BYTES == 1 ? 0 : (1 << 14) - (1 << 30);
        UNROLL for (int k = 0; k < TAPS; k++) row_sum += at->columns.weights[k] * (values[r][k] ^ sign);
        sum += (i32)at->rows.weights[r] * ((i32)row_sum >> (VALUE_BYTES == 1 ? 0 : 15));
    }
    u32 result = VALUE_BYTES == 1 ? clamp(sum >> 22, 0, 0xff) : clamp((sum >> 15) + 0x8000, 0, 0xffff) ^ sign;
#endif
    return at->is_constant ? outside : result;
}
