// See resize_taps.c. Sums are kept as bits, with a unit's channels in one vector.
#include "geometry/first_axis.wgsl"
#include "geometry/quotient.wgsl"
#include "geometry/units.wgsl"
#define TAPS 4
#if VALUE_BYTES == 1
#define CHANNELS PIXEL_BYTES
#include "geometry/window.wgsl"
#else
#define CHANNELS 1
#endif

#define ROWS 4
#define BATCH 4
#define UNIT_BYTES (VALUE_BYTES * CHANNELS)
#define WEIGHT_WORDS select(4, 2, VALUE_BYTES == 1)
#define UNITS 1
#define MOST_ROWS ROWS
#define ROTATES 0
#include "geometry/writer.wgsl"

struct Sum { low: vec4i, rough: vec4f }

fn add_window(sums: vec4i, at: u32, skipped: u32, weights: array<u32, WEIGHT_WORDS>) -> vec4i {
#if VALUE_BYTES == 1
    return sums + weigh_window(at, skipped, array(signed_half(weights[0]), i32(weights[0]) >> 16, signed_half(weights[1]), i32(weights[1]) >> 16));
#elif VALUE_BYTES == 2
    var sum = sums.x;
    UNROLL for (var k = 0u; k < TAPS; k++) { sum += i32(weights[k] * (load_u16<src>(at + k * p.tap_bytes) ^ p.sign)); }
    return vec4(sum);
#else
    var sum = as_float(sums.x);
    UNROLL for (var k = 0u; k < TAPS; k++) { sum = add_weighed(sum, weights[k], load_u32<src>(at + k * p.tap_bytes)); }
    return vec4(i32(as_uint(sum)));
#endif
}

fn add_row<IS_WIDE>(sum: Sum, weight: u32, values: vec4i) -> Sum {
#if VALUE_BYTES == 4
    return Sum(sum.low, vec4(add_weighed(sum.rough.x, weight, u32(values.x))));
#else
    return Sum(sum.low + i32(weight) * values, select(sum.rough, sum.rough + f32(i32(weight)) * vec4f(values), IS_WIDE == 1));
#endif
}

#define ADD_ROWS(IS_WIDE) \
    UNROLL for (var i = 0u; i < BATCH; i++) { \
        let weights = load_words<table, ROWS>(band + 4 * ROWS * (1 + done + i)); \
        UNROLL for (var r = 0u; r < ROWS; r++) { sums[r] = add_row<IS_WIDE>(sums[r], weights[r], blended[i]); } \
    }

fn unit_of(sum: Sum) -> u32 {
#if VALUE_BYTES == 4
    return as_uint(sum.rough.x);
#else
    let rough = select(vec4f(sum.low), sum.rough, p.is_wide != 0);
    var unit = 0u;
    UNROLL for (var c = 0u; c < CHANNELS; c++) {
        unit |= u32(clamp(nearest_quotient(u32(sum.low[c]), rough[c]), p.least, p.most) - p.least) << (8 * c);
    }
    return unit ^ p.sign;
#endif
}

fn resize_taps() {
    let unit = min(unit_index(0), p.width - 1); let column = unit / (p.tap_bytes / UNIT_BYTES);
    let top = p.rows * GLOBAL_Y;
    let band = START(table) + 4 * (p.band_entries + p.band_words * select(0, GLOBAL_Y, top < p.height));
    let first_row = load_u32<table>(band); let count = load_u32<table>(band + 4);
    let start = START(src) + unit * UNIT_BYTES + (word_at<table>(column) - column) * p.tap_bytes;
    let skipped = select(0, start % 4, VALUE_BYTES == 1);

    var sums: array<Sum, ROWS>;
    for (var done = 0u; done < count; done += BATCH) {
        var blended = array(vec4(FIRST_BIAS), vec4(FIRST_BIAS), vec4(FIRST_BIAS), vec4(FIRST_BIAS));
        for (var window = 0u; window < p.windows; window++) {
            let weights = load_words<table, WEIGHT_WORDS>(ROW(table, window + 1) + 4 * WEIGHT_WORDS * column);
            UNROLL for (var i = 0u; i < BATCH; i++) {
                let at = (first_row + min(done + i, count - 1)) * PITCH(src) + start - skipped + window * TAPS * p.tap_bytes;
                blended[i] = add_window(blended[i], at, skipped, weights);
            }
        }
        if VALUE_BYTES < 4 && FIRST_SHIFT > 0 {
            UNROLL for (var i = 0u; i < BATCH; i++) { blended[i] = clamp(blended[i] >> vec4(FIRST_SHIFT), vec4(FIRST_LEAST), vec4(FIRST_MOST)); }
        }
        if VALUE_BYTES < 4 && p.is_wide != 0 { ADD_ROWS(1) } else { ADD_ROWS(0) }
    }

    let end = min(top + p.rows, p.height);
    UNROLL for (var r = 0u; r < ROWS; r++) {
        if top + r < end { write_units(array(unit_of(sums[r])), top, r); }
    }
    finish_units(top, end);
}
