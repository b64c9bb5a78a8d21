// A thread computes 4 points. They pass through group memory, so that neighbours store neighbouring
// 16 bytes.
#include "prelude/lanes.h"
#include "stereo/disparity.h"

#define NAN_BITS 0x7fc00000
#define WORDS (4 * CHANNELS)

KERNEL(reproject) {
    SHARED ALIGNED(16) u32 staged[GROUP_HEIGHT][LANES * WORDS];
    const u32 x = 4 * GLOBAL_X, y = GLOBAL_Y;
    if (x < p.width && y < p.height) {
        u32 values[VALUE_BYTES], points[WORDS];
        load_span(values, VALUE_BYTES, ROW(SOURCE(src), y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
        UNROLL for (int i = 0; i < 4; i++) {
            i32 value = span_disparity(values, i, VALUE_BYTES);
            f32 sums[4];
            UNROLL for (int row = 0; row < 4; row++) {
                f32 start = p.q[4 * row + 1] * (f32)y + p.q[4 * row + 3];
                sums[row] = p.q[4 * row] * (f32)(x + i) + (p.q[4 * row + 2] * (f32)value + start);
            }
            bool is_point = value != INVALID && fabs(sums[3]) >= p.least_w;
            f32 inverse = 1.0f / (is_point ? sums[3] : 1.0f);
            UNROLL for (int channel = 0; channel < CHANNELS; channel++) {
                u32 bits = is_point ? as_uint(sums[CHANNELS == 1 ? 2 : channel] * inverse) : NAN_BITS;
                points[CHANNELS * i + channel] = channel == 3 ? as_uint(1.0f) : bits;
            }
        }
        store_local_words(points, WORDS, staged[THREAD_Y] + WORDS * THREAD_X);
    }
    lanes_barrier();
    UNROLL for (int i = 0; i < CHANNELS; i++) {
        u32 word = 4 * (LANES * i + THREAD_X), at = LANES * WORDS * GROUP_X + word, four[4];
        if (at >= CHANNELS * p.width || y >= p.height) continue;
        load_local_words(four, 4, staged[THREAD_Y] + word);
        store_span(four, 4, ROW(TARGET(dst), y) + 4 * at, 4 * (CHANNELS * p.width - at));
    }
}
