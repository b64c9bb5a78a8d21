// A pixel that repeats along a row every `period` bytes. It is in the parameter `pattern` if it fits,
// and else in the buffer `long_pattern`. Either goes on for 16 bytes after the period.
#include "prelude/piece.h"

#define MAX_SHORT_PERIOD 32

#define LOAD_PATTERN(words, piece) load_pattern(words, piece.x % p.period, p, SOURCE(long_pattern))

DEVICE void load_pattern(u32* words, u32 phase, const Params p, Source long_pattern) {
    if (p.period > MAX_SHORT_PERIOD) {
        load_window(words, 4, long_pattern.start, phase, p.period + 16);
        return;
    }
    u32 pattern[12];
    UNROLL for (int i = 0; i < 12; i++) pattern[i] = p.pattern[i];
    drop_bytes(pattern, phase, MAX_SHORT_PERIOD);
    UNROLL for (int i = 0; i < 4; i++) words[i] = pattern[i];
}
