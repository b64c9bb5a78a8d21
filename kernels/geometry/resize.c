// A thread holds source rows, blended horizontally, in registers. By its METHOD it makes:
// - one row, with all its loads in flight at once;
// - likewise two rows, whose windows lie at most 2 apart;
// - `rows` rows, for which it walks down the source and keeps the last TAPS rows.
//
// The table holds an entry for each unit, padded to whole groups: its window's offset in a source row,
// then its weights, which for u8 are pairs of halves. From word `row_entries` on it holds an entry for
// each row and one more: the first source row, which may lie outside, then the weights.
// For u8 the source's pitch is a multiple of 4. PIXEL_BYTES is 0 where only `p.tap_bytes` tells it.
#define CHANNELS (VALUE_BYTES == 1 ? PIXEL_BYTES : 1)

#include "geometry/first_axis.h"
#include "geometry/units.h"
#include "geometry/window.h"
#include "prelude/words.h"

#define ONE_ROW 0
#define TWO_ROWS 1
#define WALK 2

#define HELD_ROWS (METHOD == TWO_ROWS ? TAPS + 2 : TAPS)
#define ROW_WORDS (2 * TAPS)
#define COLUMN_WORDS (VALUE_BYTES == 1 ? TAPS : 2 * TAPS)
#define UNIT_BYTES (VALUE_BYTES * CHANNELS)
#define TAP_BYTES (PIXEL_BYTES ? PIXEL_BYTES : p.tap_bytes)

typedef struct {
    // In the first source row.
    const GLOBAL u8* window;
    u32 skipped, entry[COLUMN_WORDS];
} Column;

// Integers, or the bits of floats.
typedef struct {
    i32 sums[UNITS][CHANNELS];
} Blended;

DEVICE u32 high_product(u32 a, u32 b) {
#if NVIDIA_ARCH
    PTX2("mul.hi.u32", a, b);
#else
    return mul_hi(a, b);
#endif
}

DEVICE Blended blend_row(const Params p, const Column* columns, i32 row) {
    Blended blended;
    row = clamp(row, 0, p.last_row);
    UNROLL for (int i = 0; i < UNITS; i++) {
        const GLOBAL u8* window = steps_from(columns[i].window, row, p.src_pitch);
        const u32* weights = columns[i].entry + 1;
#if VALUE_BYTES == 1
        UNROLL for (int c = 0; c < CHANNELS; c++) blended.sums[i][c] = FIRST_BIAS;
        weigh_window(blended.sums[i], window, columns[i].skipped, weights);
#else
        u32 sum = VALUE_BYTES == 2 ? FIRST_BIAS : 0;
        UNROLL for (int k = 0; k < TAPS; k++) {
            u32 value = load_value(window + k * TAP_BYTES, VALUE_BYTES);
            sum = VALUE_BYTES == 2 ? sum + weights[k] * (value ^ p.sign) : add_weighed(sum, weights[k], value);
        }
        blended.sums[i][0] = sum;
#endif
    }
    return blended;
}

DEVICE void prefetch_row(const Params p, const Column* columns, i32 row) {
#if NVIDIA_ARCH
    UNROLL for (int i = 0; i < UNITS; i++) {
        asm volatile("prefetch.global.L1 [%0];" :: "l"(steps_from(columns[i].window, min(row, p.last_row), p.src_pitch)));
    }
#endif
}

DEVICE void round_rows(const Params p, Blended* rows, const int count) {
    if (VALUE_BYTES == 4 || (TAPS > 2 && FIRST_SHIFT == 0)) return;
    UNROLL for (int k = 0; k < count; k++) {
        UNROLL for (int i = 0; i < UNITS; i++) {
            UNROLL for (int c = 0; c < CHANNELS; c++) {
                i32 rounded = rows[k].sums[i][c] >> FIRST_SHIFT;
                rows[k].sums[i][c] = TAPS > 2 ? clamp(rounded, FIRST_LEAST, FIRST_MOST) : rounded;
            }
        }
    }
}

DEVICE u32 blend_column(const Params p, const Blended* held, int i, int c, const u32* weights) {
    u32 sum = 0;
    UNROLL for (int k = 0; k < TAPS; k++) {
        sum = VALUE_BYTES == 4 ? add_weighed(sum, weights[k], held[k].sums[i][c]) : sum + weights[k] * held[k].sums[i][c];
    }
    if (VALUE_BYTES == 4) return sum;
    if (TAPS > 2) sum = clamp((i32)sum, p.least, p.most);
    // These sums fit a word. quotient.h's way takes enlargements up to a quarter longer.
    u32 level = high_product(sum + (p.divisor / 2 - p.least), p.reciprocal) >> p.reciprocal_shift;
    return VALUE_BYTES == 2 ? level ^ p.sign : level;
}

// Scaled so that the level lands in the top byte. With the first product's low bits cleared, the
// second's cannot carry.
DEVICE u32 blend_column_coarsely(const Blended* held, int i, int c, const u32* weights) {
    return ((64 * weights[0] * held[0].sums[i][c] + 0x800000) & 0xffc00000) + 64 * weights[1] * held[1].sums[i][c];
}

DEVICE void blend_units(u32* units, const Params p, const Blended* held, const u32* weights, const bool is_coarse) {
    UNROLL for (int i = 0; i < UNITS; i++) {
        u32 values[CHANNELS];
        UNROLL for (int c = 0; c < CHANNELS; c++) {
            values[c] = is_coarse ? blend_column_coarsely(held, i, c, weights) : blend_column(p, held, i, c, weights);
        }
        units[i] = pack_unit(values, CHANNELS, is_coarse ? 3 : 0);
    }
}

// Asked for only one resident group, the compiler spends registers on starting all loads at once.
// Left to itself, with 0, it makes the second unit of u8 wait for the first.
RESIDENT_KERNEL(resize, VALUE_BYTES == 1 ? 1 : 0) {
    u32 x = 32 * UNITS * GROUP_X, y = (METHOD == ONE_ROW ? 1 : p.rows) * GLOBAL_Y, end = min(y + p.rows, p.height);
    if (y >= p.height) return;
    const GLOBAL u32* entries = ARRAY(const u32, table);
    const GLOBAL u32* row_entry = entries + (p.row_entries + ROW_WORDS * y);
    u32 entry[ROW_WORDS];
    load_constant_words(entry, ROW_WORDS, row_entry);
    Column columns[UNITS];
    u32 misaligned = VALUE_BYTES == 1 ? (u32)p.src_offset % 4 : 0;
    UNROLL for (int i = 0; i < UNITS; i++) {
        load_constant_words(columns[i].entry, COLUMN_WORDS, entries + COLUMN_WORDS * (x + THREAD_X) + COLUMN_WORDS * 32 * i);
        u32 offset = columns[i].entry[0] + misaligned, skipped = VALUE_BYTES == 1 ? offset % 4 : 0;
        columns[i].window = steps_from(SOURCE(src).start - misaligned, offset - skipped, 1);
        columns[i].skipped = 8 * skipped;
    }

    Blended held[HELD_ROWS];
    i32 first_held = entry[0];
    UNROLL for (int k = 0; k < HELD_ROWS; k++) held[k] = blend_row(p, columns, first_held + k);
    if (METHOD == WALK) prefetch_row(p, columns, first_held + TAPS);
    round_rows(p, held, HELD_ROWS);
    Writer writer = make_writer(TARGET(dst), x, p.width, UNITS, UNIT_BYTES);
    NO_UNROLL while (true) {
        u32 units[UNITS];
        if (VALUE_BYTES == 1 && TAPS == 2 && p.is_coarse) blend_units(units, p, held, entry + 1, true);
        else blend_units(units, p, held, entry + 1, false);
        if (METHOD != ONE_ROW) load_constant_words(entry, ROW_WORDS, row_entry += ROW_WORDS);
        arrange_units(writer, units, UNITS, UNIT_BYTES);
        write_units(writer, y, units, UNITS, UNIT_BYTES);
        if (METHOD == ONE_ROW || ++y == end) return;
        NO_UNROLL for (; first_held < (i32)entry[0]; first_held++) {
            UNROLL for (int k = 1; k < HELD_ROWS; k++) held[k - 1] = held[k];
            if (METHOD != WALK) continue;
            prefetch_row(p, columns, first_held + TAPS + 1);
            held[TAPS - 1] = blend_row(p, columns, first_held + TAPS);
            round_rows(p, held + TAPS - 1, 1);
        }
    }
}
