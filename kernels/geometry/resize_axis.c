// The table's first row holds each output's first input, and the next `taps` rows hold its weights.
// Values of 8 bytes are exact sums, on their way from one axis to the other.
// A thread's LINES values share their weights: they lie in one column, or when it is vertical in one row.
#include "geometry/units.h"

#define LINES 4
// Floats are summed in runs, so that the error of a long sum stays small.
#define SUMMED_RUN 128

#if SRC_BYTES == 4
typedef u32 Sum;
#elif SRC_BYTES == 1
typedef i32 Sum;
#else
typedef i64 Sum;
#endif

DEVICE Sum add_tap(Sum sum, i32 weight, const GLOBAL u8* at, u32 sign) {
    if (SRC_BYTES == 8) return sum + weight * load_constant((const GLOBAL i64*)at);
    u32 value = load_value(at, SRC_BYTES);
    return SRC_BYTES == 4 ? add_weighed(sum, weight, value) : sum + (Sum)weight * (i32)(SRC_BYTES == 2 ? value ^ sign : value);
}

DEVICE void store_sum(const Params p, Sum sum, GLOBAL u8* to) {
    if (SRC_BYTES == 4 || p.dst_bytes == 8) {
        if (SRC_BYTES == 4) *(GLOBAL u32*)to = sum;
        else *(GLOBAL i64*)to = sum;
        return;
    }
    u64 divisor = (u64)p.divisor[1] << 32 | p.divisor[0], rounded = ((i64)sum < 0 ? 0 : sum) + divisor / 2;
    u32 level = SRC_BYTES == 8 && p.divisor_shift == 0 ? rounded / divisor : rounded >> p.divisor_shift;
    if (p.dst_bytes == 1) *to = min(level, 0xffu);
    else *(GLOBAL u16*)to = min(level, 0xffffu) ^ p.sign;
}

KERNEL(resize_axis) {
    u32 x = p.is_vertical ? 32 * LINES * GROUP_X + THREAD_X : GLOBAL_X, y = p.is_vertical ? GLOBAL_Y : LINES * GLOBAL_Y;
    if (x >= p.width || y >= p.height) return;
    u32 output = p.is_vertical ? y : x / p.channels;
    const GLOBAL u8* entry = SOURCE(table).start + 4 * output;
    u32 first = load_value(entry, 4), step = p.is_vertical ? p.src_pitch : p.channels * SRC_BYTES;
    u32 lines = min(p.is_vertical ? (p.width - x + 31) / 32 : p.height - y, (u32)LINES);
    const GLOBAL u8* start = p.is_vertical ? ROW(SOURCE(src), first) + x * SRC_BYTES
                                           : ROW(SOURCE(src), y) + (x + (first - output) * p.channels) * SRC_BYTES;
    const GLOBAL u8* from[LINES];
    Sum sums[LINES], runs[LINES];
    UNROLL for (int i = 0; i < LINES; i++) {
        from[i] = steps_from(start, min((u32)i, lines - 1), p.is_vertical ? 32 * SRC_BYTES : p.src_pitch);
        sums[i] = 0;
    }
    NO_UNROLL for (u32 tap = 0; tap < p.taps;) {
        UNROLL for (int i = 0; i < LINES; i++) runs[i] = 0;
        u32 end = SRC_BYTES == 4 ? min(tap + SUMMED_RUN, p.taps) : p.taps;
        _Pragma("unroll 8") for (; tap < end; tap++) {
            i32 weight = load_value(steps_from(entry, tap + 1, p.table_pitch), 4);
            UNROLL for (int i = 0; i < LINES; i++) runs[i] = add_tap(runs[i], weight, steps_from(from[i], tap, step), p.sign);
        }
        UNROLL for (int i = 0; i < LINES; i++) {
            sums[i] = SRC_BYTES == 4 ? as_uint(as_float((u32)sums[i]) + as_float((u32)runs[i])) : runs[i];
        }
    }
    GLOBAL u8* to = ROW(TARGET(dst), y) + x * p.dst_bytes;
    UNROLL for (int i = 0; i < LINES; i++, to += p.is_vertical ? 32 * p.dst_bytes : p.dst_pitch) {
        if (i < lines) store_sum(p, sums[i], to);
    }
}
