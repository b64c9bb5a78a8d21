// Constant-space belief propagation.
//
// A thread holds a quad: four entries of a cell's list. The last entry repeats to fill the last quad,
// which changes no minimum. A level is one volume of values that have VALUE_BYTES:
//   cells  [row][field][place][entry]
// The fields are the labels, their costs, and the messages received from each side.
#include "belief/grid.h"

#define QUAD 4
#define LABELS 0
#define COSTS 1
#define RECEIVED 2
#define FIELDS (RECEIVED + SIDES)

typedef struct {
    u32 width, quads;
} Level;

DEVICE u32 entry_offset(Level level, u32 field, u32 x, u32 entry) {
    return VALUE_BYTES * ((field * places_in_row(level.width) + place_of(x, level.width)) * QUAD * level.quads + entry);
}

DEVICE void load_quad(u32* values, const GLOBAL u8* row, Level level, u32 field, u32 x, u32 quad) {
    u32 words[VALUE_BYTES];
    load_words(words, VALUE_BYTES, row + entry_offset(level, field, x, QUAD * quad));
    unpack_values(values, QUAD, words, VALUE_BYTES);
}

DEVICE void store_quad(const u32* values, GLOBAL u8* row, Level level, u32 field, u32 x, u32 quad) {
    u32 words[VALUE_BYTES];
    pack_values(words, values, QUAD, VALUE_BYTES);
    store_words(words, VALUE_BYTES, row + entry_offset(level, field, x, QUAD * quad));
}

// Adds the four messages that a quad has received to `sums`.
DEVICE void add_received(u32* sums, u32 received[SIDES][QUAD], const GLOBAL u8* row, Level level, u32 x, u32 quad) {
    UNROLL for (int side = 0; side < SIDES; side++) {
        load_quad(received[side], row, level, RECEIVED + side, x, quad);
        UNROLL for (int i = 0; i < QUAD; i++) sums[i] += received[side][i];
    }
}
