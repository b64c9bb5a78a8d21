// A window is TAPS consecutive pixels of CHANNELS bytes, which is read as the words that hold it.
#include "prelude/packed.wgsl"

#define WINDOW_WORDS ((TAPS * CHANNELS + 3) / 4)

// Each channel's weighted sum of the window that starts `skipped` bytes into the word `at`.
fn weigh_window(at: u32, skipped: u32, weights: array<i32, TAPS>) -> vec4i {
    var words: array<u32, WINDOW_WORDS>;
    var low = load_u32<src>(at);
    UNROLL for (var i = 0u; i < WINDOW_WORDS; i++) {
        let high = load_u32<src>(at + select(4 * (i + 1), skipped + TAPS * CHANNELS - 1, i + 1 == WINDOW_WORDS));
        words[i] = funnel(low, high, 8 * skipped);
        low = high;
    }
    var sums = vec4i();
    UNROLL for (var k = 0u; k < TAPS; k++) {
        UNROLL for (var c = 0u; c < CHANNELS; c++) {
            sums[c] += weights[k] * i32(byte_of(words[(k * CHANNELS + c) / 4], (k * CHANNELS + c) % 4));
        }
    }
    return sums;
}
