#include "prelude/piece.h"

// Enough of each plane for 24 bytes of whole pixels, in which a piece starts at most 6 bytes in.
#define PLANE_WORDS (CHANNELS == 2 ? 3 : 2)
#define IN_PLANES(i) \
    ((i) / value_bytes % CHANNELS * 4 * PLANE_WORDS + (i) / value_bytes / CHANNELS * value_bytes + (i) % value_bytes)

DEVICE void merge_narrow(u32* words, const GLOBAL u8** rows, Piece piece, u32 row_bytes, const int value_bytes) {
    u32 pixel = piece.x / (CHANNELS * value_bytes), planes[CHANNELS * PLANE_WORDS];
    UNROLL for (int c = 0; c < CHANNELS; c++) {
        load_window(planes + c * PLANE_WORDS, PLANE_WORDS, rows[c], pixel * value_bytes, row_bytes / CHANNELS);
    }
    REARRANGE(words, 4 + value_bytes, planes, IN_PLANES);
    drop_bytes(words, piece.x % (CHANNELS * value_bytes), 4 * value_bytes);
}

DEVICE void merge_wide(u32* words, const GLOBAL u8** rows, Piece piece, u32 value_bytes) {
    const GLOBAL u8 *first = rows[0], *second = rows[1], *third = rows[2], *fourth = rows[3];
    u32 shift = value_bytes / 8;
    UNROLL for (int i = 0; i < 4; i++) {
        u32 word = piece.x / 4 + i, value = word >> shift;
        u32 channel = value % CHANNELS;
        const GLOBAL u8* row = channel & 2 ? (channel & 1 ? fourth : third) : (channel & 1 ? second : first);
        words[i] = 4 * i < piece.bytes ? ((const GLOBAL u32*)row)[(value / CHANNELS << shift) + (word & shift)] : 0;
    }
}

KERNEL(merge) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    const GLOBAL u8* rows[4] = {ROW(SOURCE(first), piece.y), ROW(SOURCE(second), piece.y),
                                ROW(SOURCE(third), piece.y), ROW(SOURCE(fourth), piece.y)};
    u32 words[6];
    if (p.value_bytes == 1) merge_narrow(words, rows, piece, p.row_bytes, 1);
    else if (p.value_bytes == 2) merge_narrow(words, rows, piece, p.row_bytes, 2);
    else merge_wide(words, rows, piece, p.value_bytes);
    store_piece(words, piece);
}
