// A thread makes a piece of the first plane, and the same columns of the others.
#include "prelude/piece.h"

#define IN_PIXELS(i) (((i) % 16 / value_bytes * CHANNELS + (i) / 16) * value_bytes + (i) % value_bytes)

DEVICE void separate(u32* planes, const u32* pixels, const int value_bytes) {
    REARRANGE(planes, 4 * CHANNELS, pixels, IN_PIXELS);
}

KERNEL(split) {
    Piece piece = OWN_PIECE(first);
    if (piece.bytes == 0) return;
    u32 pixels[4 * CHANNELS], planes[4 * CHANNELS];
    load_span(pixels, 4 * CHANNELS, ROW(SOURCE(src), piece.y) + piece.x * CHANNELS, piece.bytes * CHANNELS);
    if (p.value_bytes == 1) separate(planes, pixels, 1);
    else if (p.value_bytes == 2) separate(planes, pixels, 2);
    else if (p.value_bytes == 4) separate(planes, pixels, 4);
    else separate(planes, pixels, 8);
    Target targets[4] = {TARGET(first), TARGET(second), TARGET(third), TARGET(fourth)};
    UNROLL for (int c = 0; c < CHANNELS; c++) {
        store_span(planes + 4 * c, 4, ROW(targets[c], piece.y) + piece.x, piece.bytes);
    }
}
