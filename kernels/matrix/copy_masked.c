#include "matrix/mask.h"

KERNEL(copy_masked) {
    Piece piece = OWN_PIECE(dst);
    u32 selected[4], words[4];
    if (piece.bytes == 0 || !load_selection(selected, piece, p, SOURCE(mask))) return;
    load_span(words, 4, ROW(SOURCE(src), piece.y) + piece.x, piece.bytes);
    store_selected(words, selected, piece);
}
