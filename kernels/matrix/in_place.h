#include "prelude/piece.h"

// Reads a piece that the kernel writes. A whole word at a row's end could hold another thread's bytes.
DEVICE void load_own_piece(u32* words, Piece piece) {
    if (is_whole_span(4, piece.to, piece.bytes)) {
        load_words(words, 4, piece.to);
        return;
    }
    UNROLL for (int i = 0; i < 16; i++) set_span_value(words, i, 1, i < piece.bytes ? piece.to[i] : 0);
}
