#include "matrix/pattern.h"

KERNEL(fill) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    u32 words[4];
    LOAD_PATTERN(words, piece);
    store_piece(words, piece);
}
