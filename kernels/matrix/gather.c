#include "matrix/gather.h"

#define ADDRESS_OF(x) (row + (i64)(i32)(x) * p.step_x)

KERNEL(gather) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    const GLOBAL u8* row = SOURCE(src).start + (i64)(i32)piece.y * p.step_y;
    u32 words[4];
    GATHER(words, piece, p.pixel_bytes, IN_ORDER, (u32)(size_t)row | p.step_x, GLOBAL, ADDRESS_OF)
    store_piece(words, piece);
}
