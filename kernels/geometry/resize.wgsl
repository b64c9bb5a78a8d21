// See resize.c. Sums are kept as bits, with a unit's channels in one vector.
#include "geometry/units.wgsl"
#if VALUE_BYTES == 1
#define CHANNELS PIXEL_BYTES
#include "geometry/window.wgsl"
#define COLUMN_WORDS TAPS
#else
#define CHANNELS 1
#define COLUMN_WORDS (2 * TAPS)
#endif
#include "prelude/wide.wgsl"

#define ROW_WORDS (2 * TAPS)
#define UNIT_BYTES (VALUE_BYTES * CHANNELS)

alias Column = array<u32, COLUMN_WORDS>;
alias Blended = array<vec4i, UNITS_A_THREAD>;

fn round_sums(sums: vec4i) -> vec4i { return clamp(sums >> vec4(p.first_shift), vec4(p.first_least), vec4(p.first_most)); }

fn blend_unit(entry: Column, row: u32) -> vec4i {
    let window = row + entry[0];
#if VALUE_BYTES == 1
    var weights: array<i32, TAPS>;
    UNROLL for (var k = 0u; k < TAPS; k++) { weights[k] = signed_half(entry[1 + k / 2] >> (16 * (k % 2))); }
    return round_sums(weigh_window(window, weights) + p.first_bias);
#elif VALUE_BYTES == 2
    var sum = u32(p.first_bias);
    UNROLL for (var k = 0u; k < TAPS; k++) { sum += entry[1 + k] * (load_u16<src>(window + k * p.tap_bytes) ^ p.sign); }
    return round_sums(vec4(i32(sum)));
#else
    var sum = 0.0f;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum = add_weighed(sum, entry[1 + k], load_u32<src>(window + k * p.tap_bytes)); }
    return vec4(i32(as_uint(sum)));
#endif
}

fn blend_column(sums: array<i32, TAPS>, entry: array<u32, ROW_WORDS>) -> u32 {
#if VALUE_BYTES == 4
    var sum = 0.0f;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum = add_weighed(sum, entry[1 + k], u32(sums[k])); }
    return as_uint(sum);
#else
    if VALUE_BYTES == 1 && TAPS == 2 && p.is_coarse != 0 {
        return (((entry[1] * u32(sums[0])) >> 16) + ((entry[2] * u32(sums[1])) >> 16) + 2) >> 2;
    }
    var sum = 0i;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum += i32(entry[1 + k]) * sums[k]; }
    let raised = u32(clamp(sum, p.least, p.most) - p.least) + p.divisor / 2;
    return (wide_product(raised, p.reciprocal).y >> p.reciprocal_shift) ^ p.sign;
#endif
}

fn resize() {
    let x = 32 * UNITS * GROUP_X + UNITS_A_THREAD * THREAD_X; let top = p.rows * GLOBAL_Y;
    if UNITS_A_THREAD * THREAD_X >= 32 * UNITS || x >= p.width { return; }
    var columns: array<Column, UNITS_A_THREAD>;
    UNROLL for (var i = 0u; i < UNITS_A_THREAD; i++) { columns[i] = load_words<table, COLUMN_WORDS>(START(table) + 4 * COLUMN_WORDS * (x + i)); }
    var held: array<Blended, TAPS>;
    var next_row = -2i * TAPS;
    for (var y = top; y < min(top + p.rows, p.height); y++) {
        let entry = load_words<table, ROW_WORDS>(START(table) + 4 * (p.row_entries + ROW_WORDS * y));
        for (next_row = max(next_row, i32(entry[0])); next_row < i32(entry[0]) + TAPS; next_row++) {
            let row = ROW(src, clamp(next_row, 0, p.last_row));
            UNROLL for (var k = 1u; k < TAPS; k++) { held[k - 1] = held[k]; }
            UNROLL for (var i = 0u; i < UNITS_A_THREAD; i++) { held[TAPS - 1][i] = blend_unit(columns[i], row); }
        }
        var units = array<u32, UNITS_A_THREAD>();
        UNROLL for (var i = 0u; i < UNITS_A_THREAD; i++) {
            UNROLL for (var c = 0u; c < CHANNELS; c++) {
                var sums: array<i32, TAPS>;
                UNROLL for (var k = 0u; k < TAPS; k++) { sums[k] = held[k][i][c]; }
                units[i] |= blend_column(sums, entry) << (8 * c);
            }
        }
        store_units<UNIT_BYTES>(units, ROW(dst, y) + x * UNIT_BYTES, p.width - x);
    }
}
