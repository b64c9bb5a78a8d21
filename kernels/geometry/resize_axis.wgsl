// See resize_axis.c.
#include "geometry/units.wgsl"
#include "prelude/wide.wgsl"

#define LINES 4
#define SUMMED_RUN 128

// For a quotient of at most 16 bits.
fn divide(dividend: Wide, divisor: Wide) -> u32 {
    var rest = dividend;
    var quotient = 0u;
    UNROLL for (var i = 0u; i < 16; i++) {
        let part = wide_shift_left(divisor, 15 - i);
        let fits = !wide_less(rest, part);
        rest = select(rest, wide_subtract(rest, part), fits);
        quotient = 2 * quotient + u32(fits);
    }
    return quotient;
}

#if SRC_BYTES == 4

fn add_tap(sum: Wide, weight: u32, at: u32) -> Wide { return Wide(as_uint(add_weighed(as_float(sum.x), weight, load_u32<src>(at))), sum.y); }
// The low word holds the last run, and the high word those before it.
fn close_run(sum: Wide) -> Wide { return Wide(0, as_uint(rounded(as_float(sum.x)) + as_float(sum.y))); }
fn store_sum(sum: Wide, to: u32) { store_u32<dst>(to, close_run(sum).y); }

#else

fn add_tap(sum: Wide, weight: u32, at: u32) -> Wide {
#if SRC_BYTES == 8
    return wide_add(sum, wide_multiply(widen(weight), Wide(load_u32<src>(at), load_u32<src>(at + 4))));
#elif SRC_BYTES == 1
    return widen_signed(i32(sum.x + weight * load_u8<src>(at)));
#else
    return wide_multiply_add_signed(i32(weight), i32(load_value<SRC_BYTES>(at) ^ p.sign), sum);
#endif
}

fn close_run(sum: Wide) -> Wide { return sum; }

fn store_sum(sum: Wide, to: u32) {
    if p.dst_bytes == 8 {
        store_u32<dst>(to, sum.x);
        store_u32<dst>(to + 4, sum.y);
        return;
    }
    let divisor = Wide(p.divisor[0], p.divisor[1]);
    let raised = wide_add(select(sum, Wide(), i32(sum.y) < 0), wide_shift_right(divisor, 1));
    var level = wide_shift_right(raised, p.divisor_shift).x;
#if SRC_BYTES == 8
    if p.divisor_shift == 0 { level = divide(raised, divisor); }
#endif
    if p.dst_bytes == 1 { store_u8<dst>(to, min(level, 0xffu)); } else { store_u16<dst>(to, min(level, 0xffffu) ^ p.sign); }
}

#endif

fn resize_axis() {
    let is_vertical = p.is_vertical != 0;
    let x = select(GLOBAL_X, 32 * LINES * GROUP_X + THREAD_X, is_vertical); let y = select(LINES * GLOBAL_Y, GLOBAL_Y, is_vertical);
    if x >= p.width || y >= p.height { return; }
    let output = select(x / p.channels, y, is_vertical);
    let entry = START(table) + 4 * output; let first = load_u32<table>(entry);
    let lines = select(p.height - y, (p.width - x + 31) / 32, is_vertical);
    let stride = select(p.channels * SRC_BYTES, PITCH(src), is_vertical); let spacing = select(PITCH(src), 32u * SRC_BYTES, is_vertical);
    let window = select(ROW(src, y) + (x + (first - output) * p.channels) * SRC_BYTES, ROW(src, first) + x * SRC_BYTES, is_vertical);
    var sums: array<Wide, LINES>;
    for (var k = 0u; k < p.taps; k++) {
        let weight = load_u32<table>(entry + (k + 1) * PITCH(table));
        UNROLL for (var i = 0u; i < LINES; i++) {
            sums[i] = add_tap(sums[i], weight, window + min(i, lines - 1) * spacing + k * stride);
            if k % SUMMED_RUN == SUMMED_RUN - 1 { sums[i] = close_run(sums[i]); }
        }
    }
    for (var i = 0u; i < min(lines, LINES); i++) {
        store_sum(sums[0], ROW(dst, y) + x * p.dst_bytes + i * select(PITCH(dst), 32 * p.dst_bytes, is_vertical));
        UNROLL for (var k = 1u; k < LINES; k++) { sums[k - 1] = sums[k]; }
    }
}
