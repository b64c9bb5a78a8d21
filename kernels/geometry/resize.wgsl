// See resize.c. Sums are kept as bits, with a unit's channels in one vector.
#include "geometry/first_axis.wgsl"
#include "geometry/quotient.wgsl"
#include "geometry/units.wgsl"
#if VALUE_BYTES == 1
#define CHANNELS PIXEL_BYTES
#include "geometry/window.wgsl"
#define COLUMN_WORDS TAPS
#else
#define CHANNELS 1
#define COLUMN_WORDS (2 * TAPS)
#endif

#define ONE_ROW 0
#define TWO_ROWS 1
#define WALK 2

#define HELD_ROWS select(TAPS, TAPS + 2, METHOD == TWO_ROWS)
#define ROW_WORDS (2 * TAPS)
#define UNIT_BYTES (VALUE_BYTES * CHANNELS)
#define MOST_ROWS select(METHOD + 1, 10, METHOD == WALK)
#define ROTATES 1
#include "geometry/writer.wgsl"

// How the second axis's sums become levels.
#define COARSELY 0
#define BY_SHIFT 1
#define BY_DIVISION 2

// `window` is in the first source row.
struct Column { window: u32, skipped: u32, weights: array<i32, TAPS> }
alias Blended = array<vec4i, UNITS>;

var<private> columns: array<Column, UNITS>;
var<private> held: array<Blended, HELD_ROWS>;

fn load_column(unit: u32) -> Column {
    let entry = load_words<table, COLUMN_WORDS>(START(table) + 4 * COLUMN_WORDS * unit);
    var weights: array<i32, TAPS>;
    UNROLL for (var k = 0u; k < TAPS; k++) {
        weights[k] = select(i32(entry[min(1 + k, COLUMN_WORDS - 1)]), signed_half(entry[1 + k / 2] >> (16 * (k % 2))), VALUE_BYTES == 1);
    }
    let at = START(src) + entry[0]; let skipped = select(0, at % 4, VALUE_BYTES == 1);
    return Column(at - skipped, skipped, weights);
}

fn blend_unit(column: Column, row_offset: u32) -> vec4i {
    let window = column.window + row_offset;
#if VALUE_BYTES == 1
    return weigh_window(window, column.skipped, column.weights) + FIRST_BIAS;
#elif VALUE_BYTES == 2
    var sum = FIRST_BIAS;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum += column.weights[k] * i32(load_u16<src>(window + k * p.tap_bytes) ^ p.sign); }
    return vec4(sum);
#else
    var sum = 0.0f;
    let tap_bytes = select(p.tap_bytes, u32(PIXEL_BYTES), PIXEL_BYTES != 0);
    UNROLL for (var k = 0u; k < TAPS; k++) { sum = add_weighed(sum, u32(column.weights[k]), load_u32<src>(window + k * tap_bytes)); }
    return vec4(i32(as_uint(sum)));
#endif
}

fn blend_row(row: i32) -> Blended {
    var blended: Blended;
    let row_offset = u32(clamp(row, 0, p.last_row)) * PITCH(src);
    UNROLL for (var i = 0u; i < UNITS; i++) { blended[i] = blend_unit(columns[i], row_offset); }
    return blended;
}

fn round_rows<FIRST>() {
    if VALUE_BYTES == 4 || (TAPS > 2 && FIRST_SHIFT == 0) { return; }
    UNROLL for (var k = 0u; k < HELD_ROWS - FIRST; k++) {
        UNROLL for (var i = 0u; i < UNITS; i++) {
            let shifted = held[FIRST + k][i] >> vec4(FIRST_SHIFT);
            held[FIRST + k][i] = select(shifted, clamp(shifted, vec4(FIRST_LEAST), vec4(FIRST_MOST)), TAPS > 2);
        }
    }
}

fn blend_column<FINISH>(sums: array<i32, TAPS>, entry: array<u32, ROW_WORDS>) -> u32 {
#if VALUE_BYTES == 4
    var sum = 0.0f;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum = add_weighed(sum, entry[1 + k], u32(sums[k])); }
    return as_uint(sum);
#elif FINISH == COARSELY
    return (((entry[1] * u32(sums[0]) + 0x20000) & 0xffff0000) + entry[2] * u32(sums[1])) >> 18;
#else
    var sum = 0i;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum += i32(entry[1 + k]) * sums[k]; }
    let raised = u32(select(sum, clamp(sum, p.least, p.most), TAPS > 2) - p.least);
    if FINISH == BY_SHIFT { return (raised + p.divisor / 2) >> (p.reciprocal_shift + 1); }
    return u32(nearest_quotient(raised, f32(raised)));
#endif
}

fn blend_units<FINISH>(entry: array<u32, ROW_WORDS>) -> array<u32, UNITS> {
    var units = array<u32, UNITS>();
    UNROLL for (var i = 0u; i < UNITS; i++) {
        UNROLL for (var c = 0u; c < CHANNELS; c++) {
            var sums: array<i32, TAPS>;
            UNROLL for (var k = 0u; k < TAPS; k++) { sums[k] = held[k][i][c]; }
            units[i] += blend_column<FINISH>(sums, entry) << (8 * c);
        }
        units[i] ^= select(0, p.sign, VALUE_BYTES == 2);
    }
    return units;
}

fn finished_units(entry: array<u32, ROW_WORDS>) -> array<u32, UNITS> {
    if VALUE_BYTES == 1 && TAPS == 2 && p.is_coarse != 0 { return blend_units<COARSELY>(entry); }
    if VALUE_BYTES == 4 || popcount(p.divisor) == 1 { return blend_units<BY_SHIFT>(entry); }
    return blend_units<BY_DIVISION>(entry);
}

fn row_entry(y: u32) -> array<u32, ROW_WORDS> { return load_words<table, ROW_WORDS>(START(table) + 4 * (p.row_entries + ROW_WORDS * y)); }

fn make_rows(top: u32, end: u32) {
    var entry = row_entry(top);
    var first_held = i32(entry[0]);
    UNROLL for (var i = 0u; i < UNITS; i++) { columns[i] = load_column(unit_index(i)); }
    UNROLL for (var k = 0; k < HELD_ROWS; k++) { held[k] = blend_row(first_held + k); }
    round_rows<0>();
    for (var row = 0u;; row++) {
        write_units(finished_units(entry), top, row);
        if METHOD == ONE_ROW || top + row + 1 == end { return; }
        entry = row_entry(top + row + 1);
        for (; first_held < i32(entry[0]); first_held++) {
            UNROLL for (var k = 1u; k < HELD_ROWS; k++) { held[k - 1] = held[k]; }
#if METHOD == WALK
            held[TAPS - 1] = blend_row(first_held + TAPS);
            round_rows<TAPS - 1>();
#endif
        }
    }
}

fn resize() {
    let top = p.rows * GLOBAL_Y; let end = min(top + p.rows, p.height);
    if top < end { make_rows(top, end); }
    finish_units(top, end);
}
