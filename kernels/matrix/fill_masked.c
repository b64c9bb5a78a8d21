#include "matrix/mask.h"
#include "matrix/pattern.h"

KERNEL(fill_masked) {
    Piece piece = OWN_PIECE(dst);
    u32 selected[4], words[4];
    if (piece.bytes == 0 || !load_selection(selected, piece, p, SOURCE(mask))) return;
    LOAD_PATTERN(words, piece);
    store_selected(words, selected, piece);
}
