// Collects a piece from pixels of any size that lie anywhere.
#include "prelude/piece.h"

// Column `x` has the position (x + first) % period, or x where the period is 0.
typedef struct {
    u32 first, period;
} Cycle;

DEVICE Cycle make_cycle(u32 first, u32 period) {
    Cycle cycle = {first, period};
    return cycle;
}

#define IN_ORDER make_cycle(0, 0)

#define GATHER_UNITS(unit, words, piece, pixel_bytes, cycle, SPACE, address_of) { \
    u32 position = piece.x / (pixel_bytes), within = piece.x - position * (pixel_bytes); \
    if (cycle.period != 0) position = (position + cycle.first) % cycle.period; \
    UNROLL for (int i = 0; i < 16 / sizeof(unit); i++) { \
        const SPACE unit* at = (const SPACE unit*)(address_of(position) + within); \
        set_span_value(words, i, sizeof(unit), i * sizeof(unit) < piece.bytes ? *at : 0); \
        within += sizeof(unit); \
        if (within == (pixel_bytes)) within = 0, position++; \
        if (position == cycle.period) position = 0; \
    } \
}

// `address_of(position)` points to a pixel. `alignment` has the low bits of all of those pointers.
#define GATHER(words, piece, pixel_bytes, cycle, alignment, SPACE, address_of) \
    if (((pixel_bytes) | (alignment) | piece.x | piece.bytes) % 4 == 0) \
        GATHER_UNITS(u32, words, piece, pixel_bytes, cycle, SPACE, address_of) \
    else \
        GATHER_UNITS(u8, words, piece, pixel_bytes, cycle, SPACE, address_of)
