#include "prelude/piece.h"

KERNEL(copy_rows) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 y = p.upside_down ? p.height - 1 - piece.y : piece.y, words[4];
    load_span(words, 4, ROW(SOURCE(src), y) + piece.x, piece.bytes);
    store_piece(words, piece);
}
