// Reads the whole pixels that a piece touches, reverses them, and drops what lies before the piece.
#include "prelude/piece.h"

#define PIXELS ((14 + 2 * PIXEL_BYTES) / PIXEL_BYTES)
#define WORDS ((PIXELS * PIXEL_BYTES + 3) / 4)
#define MIRRORED(i) (max(PIXELS - 1 - (i) / PIXEL_BYTES, 0) * PIXEL_BYTES + (i) % PIXEL_BYTES)

KERNEL(mirror) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 y = p.upside_down ? p.height - 1 - piece.y : piece.y, phase = piece.x % PIXEL_BYTES;
    u32 pixels[WORDS], words[5];
    i32 start = p.row_bytes - (piece.x - phase) - PIXELS * PIXEL_BYTES;
    load_window(pixels, WORDS, ROW(SOURCE(src), y), start, p.row_bytes);
    REARRANGE(words, 5, pixels, MIRRORED);
    drop_bytes(words, phase, 4);
    store_piece(words, piece);
}
