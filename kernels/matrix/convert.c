#include "matrix/depth.h"

#define VALUES (16 / DST_BYTES)

KERNEL(convert) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    f32 values[VALUES];
    load_any_floats(values, VALUES, ROW(SOURCE(src), piece.y), piece.x / DST_BYTES, piece.bytes / DST_BYTES, p.src_bytes, p.src_kind);
    UNROLL for (int i = 0; i < VALUES; i++) values[i] = values[i] * p.scale + p.offset;
    u32 words[4];
    narrow_floats(words, values, VALUES, DST_BYTES, p.dst_kind);
    store_piece(words, piece);
}
