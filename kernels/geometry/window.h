// A window is TAPS consecutive pixels of CHANNELS bytes. It is read as the aligned words that hold it,
// and weighed two pixels at a time.
#include "prelude/packed.h"

#define WINDOW_BYTES (TAPS * CHANNELS)
#define WINDOW_WORDS ((WINDOW_BYTES + 3) / 4)

// Adds the products of two signed halves with the low two, or the high two, of four unsigned bytes.
#if NVIDIA_ARCH >= 61
DEVICE u32 weigh_low(u32 weights, u32 bytes, u32 sum) { PTX3("dp2a.lo.s32.u32", weights, bytes, sum); }
DEVICE u32 weigh_high(u32 weights, u32 bytes, u32 sum) { PTX3("dp2a.hi.s32.u32", weights, bytes, sum); }
#else
DEVICE u32 weigh_low(u32 weights, u32 bytes, u32 sum) {
    return sum + (i16)weights * byte_of(bytes, 0) + ((i32)weights >> 16) * byte_of(bytes, 1);
}
DEVICE u32 weigh_high(u32 weights, u32 bytes, u32 sum) { return weigh_low(weights, bytes >> 16, sum); }
#endif

// Adds each channel's weighted sum of the window that starts `skipped` bits into the word `at`.
DEVICE void weigh_window(i32* sums, const GLOBAL u8* at, u32 skipped, const u32* weight_pairs) {
    const GLOBAL u32* from = (const GLOBAL u32*)at;
    u32 words[WINDOW_WORDS + 1];
    UNROLL for (int i = 0; i < WINDOW_WORDS; i++) words[i] = load_constant(from + i);
    words[WINDOW_WORDS] = skipped > 8 * (4 * WINDOW_WORDS - WINDOW_BYTES) ? load_constant(from + WINDOW_WORDS) : 0;
    UNROLL for (int i = 0; i < WINDOW_WORDS; i++) words[i] = funnel(words[i], words[i + 1], skipped);
    UNROLL for (int c = 0; c < CHANNELS; c++) {
        UNROLL for (int pair = 0; pair < TAPS / 2; pair++) {
            // Two channels of both pixels, with each channel's two bytes side by side.
            const int start = 2 * pair * CHANNELS, word = start / 4, first = start % 4 + c / 2 * 2;
            const u32 selector = (first * 0x1111 + CHANNELS * 0x1010 + 0x1100) & 0x7777;
            u32 bytes = CHANNELS == 1 ? words[0] : pick_bytes(words[word], words[word + 1], selector);
            bool is_high = CHANNELS == 1 ? pair : c % 2;
            sums[c] = is_high ? weigh_high(weight_pairs[pair], bytes, sums[c]) : weigh_low(weight_pairs[pair], bytes, sums[c]);
        }
    }
}
