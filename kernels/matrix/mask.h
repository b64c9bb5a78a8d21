// Spreads a mask, with a byte for each pixel, over the bytes of a piece.
#include "matrix/in_place.h"

DEVICE u32 nonzero_bytes(u32 word) {
    return (((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7) & 0x01010101) * 0xff;
}

// Sets the piece's selected bytes to 0xff and its others to 0, and returns whether any is selected.
// Hexadecimal digit `i` of the parameter `owners` is i / min(pixel_bytes, 8).
DEVICE bool load_selection(u32* selected, Piece piece, const Params p, Source mask) {
    UNROLL for (int i = 0; i < 4; i += 2) {
        u32 x = piece.x + 4 * i, pixel = x / p.pixel_bytes, flags[2];
        load_window(flags, 2, ROW(mask, piece.y), pixel, p.width);
        u32 phase = min(p.pixel_bytes, 8u) - min((pixel + 1) * p.pixel_bytes - x, 8u);
        u32 owners = funnel(p.owners[0], p.owners[1], 4 * phase);
        selected[i] = nonzero_bytes(pick_bytes(flags[0], flags[1], owners));
        selected[i + 1] = nonzero_bytes(pick_bytes(flags[0], flags[1], owners >> 16));
    }
    return (selected[0] | selected[1] | selected[2] | selected[3]) != 0;
}

// Only a piece that is partly selected has to read the output.
DEVICE void store_selected(u32* words, const u32* selected, Piece piece) {
    if (~(selected[0] & selected[1] & selected[2] & selected[3]) != 0) {
        u32 old[4];
        load_own_piece(old, piece);
        UNROLL for (int i = 0; i < 4; i++) words[i] = blend_bits(selected[i], words[i], old[i]);
    }
    store_piece(words, piece);
}
