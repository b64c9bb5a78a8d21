// A thread makes one unit in each of `rows` rows, its band. It blends each source row that the band
// reads horizontally, four taps at a time, and adds the result to all its sums.
//
// The table's first row holds each column's first input. Each further row holds four more weights of
// each column, which for u8 are pairs of halves. From word `band_entries` on, each band has
// `band_words`: its first source row, its count of them, two unused words, and for each of those rows
// its weight in the ROWS sums. For u8 the source's pitch is a multiple of 4.
#define CHANNELS (VALUE_BYTES == 1 ? PIXEL_BYTES : 1)
#define TAPS 4

#include "geometry/first_axis.h"
#include "geometry/quotient.h"
#include "geometry/units.h"
#include "geometry/window.h"
#include "prelude/words.h"

#define ROWS 4
// The source rows whose loads are in flight together.
#define BATCH 4
#define UNIT_BYTES (VALUE_BYTES * CHANNELS)
#define TAP_BYTES (VALUE_BYTES == 1 ? CHANNELS : p.tap_bytes)
#define WEIGHT_WORDS (VALUE_BYTES == 1 ? 2 : 4)

// The bits of a float, or an integer's low bits. Where it has more, `rough` is close to all of it.
typedef struct {
    u32 low;
    f32 rough;
} Sum;

DEVICE void add_window(i32* sums, const Params p, const GLOBAL u8* at, u32 skipped, const u32* weights) {
#if VALUE_BYTES == 1
    weigh_window(sums, at, skipped, weights);
#else
    UNROLL for (int k = 0; k < TAPS; k++) {
        u32 value = load_value(steps_from(at, k, TAP_BYTES), VALUE_BYTES);
        sums[0] = VALUE_BYTES == 2 ? sums[0] + weights[k] * (value ^ p.sign) : add_weighed(sums[0], weights[k], value);
    }
#endif
}

DEVICE void add_row(Sum (*sums)[CHANNELS], const Params p, const i32* blended, const u32* weights, const bool rounds, const bool is_wide) {
    UNROLL for (int c = 0; c < CHANNELS; c++) {
        i32 value = rounds ? clamp(blended[c] >> FIRST_SHIFT, FIRST_LEAST, FIRST_MOST) : blended[c];
        UNROLL for (int r = 0; r < ROWS; r++) {
            Sum* sum = &sums[r][c];
            sum->low = VALUE_BYTES == 4 ? add_weighed(sum->low, weights[r], value) : sum->low + weights[r] * value;
            if (is_wide) sum->rough = fma((f32)(i32)weights[r], (f32)value, sum->rough);
        }
    }
}

DEVICE u32 level_of(const Params p, Sum sum) {
    if (VALUE_BYTES == 4) return sum.low;
    i32 level = nearest_quotient(sum.low, p.is_wide ? sum.rough : (f32)(i32)sum.low, p.divisor, p.inverse);
    level = clamp(level, p.least, p.most);
    return (level - p.least) ^ p.sign;
}

KERNEL(resize_taps) {
    u32 x = 32 * GROUP_X, top = p.rows * GLOBAL_Y;
    if (top >= p.height) return;
    u32 unit = min(x + THREAD_X, p.width - 1), column = VALUE_BYTES == 1 ? unit : unit / (p.tap_bytes / VALUE_BYTES);
    const GLOBAL u32* band = ARRAY(const u32, table) + (p.band_entries + (u64)p.band_words * GLOBAL_Y);
    u32 source_rows[2];
    load_constant_words(source_rows, 2, band);
    u32 misaligned = VALUE_BYTES == 1 ? (u32)p.src_offset % 4 : 0;
    u32 offset = unit * UNIT_BYTES + (load_constant(ARRAY(const u32, table) + column) - column) * p.tap_bytes + misaligned;
    u32 skipped = VALUE_BYTES == 1 ? offset % 4 : 0;
    const GLOBAL u8* start = steps_from(SOURCE(src).start - misaligned, offset - skipped, 1);

    Sum sums[ROWS][CHANNELS] = {{{0, 0}}};
    NO_UNROLL for (u32 done = 0; done < source_rows[1]; done += BATCH) {
        i32 blended[BATCH][CHANNELS];
        const GLOBAL u8* windows[BATCH];
        UNROLL for (int i = 0; i < BATCH; i++) {
            windows[i] = steps_from(start, source_rows[0] + min(done + i, source_rows[1] - 1), p.src_pitch);
            UNROLL for (int c = 0; c < CHANNELS; c++) blended[i][c] = FIRST_BIAS;
        }
        NO_UNROLL for (u32 window = 0; window < p.windows; window++) {
            u32 weights[WEIGHT_WORDS];
            load_constant_words(weights, WEIGHT_WORDS, ROW(SOURCE(table), window + 1) + 4 * WEIGHT_WORDS * column);
            UNROLL for (int i = 0; i < BATCH; i++) {
                add_window(blended[i], p, windows[i], 8 * skipped, weights);
                windows[i] += TAPS * TAP_BYTES;
            }
        }
        u32 weights[BATCH][ROWS];
        UNROLL for (int i = 0; i < BATCH; i++) load_constant_words(weights[i], ROWS, band + ROWS * (1 + done + i));
        if (VALUE_BYTES < 4 && p.is_wide) {
            UNROLL for (int i = 0; i < BATCH; i++) add_row(sums, p, blended[i], weights[i], false, true);
        } else if (VALUE_BYTES < 4 && FIRST_SHIFT > 0) {
            UNROLL for (int i = 0; i < BATCH; i++) add_row(sums, p, blended[i], weights[i], true, false);
        } else {
            UNROLL for (int i = 0; i < BATCH; i++) add_row(sums, p, blended[i], weights[i], false, false);
        }
    }

    Writer writer = make_writer(TARGET(dst), x, p.width, 1, UNIT_BYTES);
    UNROLL for (int r = 0; r < ROWS; r++) {
        if (r >= p.rows || top + r >= p.height) break;
        u32 levels[CHANNELS];
        UNROLL for (int c = 0; c < CHANNELS; c++) levels[c] = level_of(p, sums[r][c]);
        u32 packed = pack_unit(levels, CHANNELS, 0);
        arrange_units(writer, &packed, 1, UNIT_BYTES);
        write_units(writer, top + r, &packed, 1, UNIT_BYTES);
    }
}
