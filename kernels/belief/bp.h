// Hierarchical belief propagation.
//
// A thread holds one part of a cell: 16 labels. A volume, of costs or messages, has values of 1, 2 or
// 4 bytes, whichever is the least that holds them. A part is then that many pieces of 16 bytes, and a
// cell's threads keep the same piece side by side:
//   costs  [row][place][piece][part]
//   edges  [row][colour][axis][place][piece][part]
//
// An edge joins a cell to the one on its right (axis 0) or below (axis 1), and holds the message that
// the cell of one colour sent along it. On level 0 both colours share one copy: a message is read only
// by the cell that then replaces it. Coarser levels keep both, for their children to start from.
#include "belief/grid.h"

#define PART 16

// Where a part starts in a row of a volume.
DEVICE u32 part_offset(u32 place, u32 part, u32 parts, u32 bytes) { return 16 * (place * parts * bytes + part); }

DEVICE void load_pieces(u32* words, const int bytes, const GLOBAL u8* from, u32 parts) {
    UNROLL for (int piece = 0; piece < bytes; piece++) load_words(words + 4 * piece, 4, from + 16 * parts * piece);
}

DEVICE void store_pieces(const u32* words, const int bytes, GLOBAL u8* to, u32 parts) {
    UNROLL for (int piece = 0; piece < bytes; piece++) store_words(words + 4 * piece, 4, to + 16 * parts * piece);
}

DEVICE void load_values(u32* values, const int bytes, const GLOBAL u8* from, u32 parts) {
    u32 words[PART];
    load_pieces(words, bytes, from, parts);
    unpack_values(values, PART, words, bytes);
}

DEVICE void store_values(const u32* values, const int bytes, GLOBAL u8* to, u32 parts) {
    u32 words[PART];
    pack_values(words, values, PART, bytes);
    store_pieces(words, bytes, to, parts);
}

DEVICE void load_costs(u32* costs, const GLOBAL u8* row, u32 place, u32 part, u32 parts, u32 bytes) {
    const GLOBAL u8* from = row + part_offset(place, part, parts, bytes);
    if (bytes == 1) load_values(costs, 1, from, parts);
    else if (bytes == 2) load_values(costs, 2, from, parts);
    else load_values(costs, 4, from, parts);
}

DEVICE void store_costs(const u32* costs, GLOBAL u8* row, u32 place, u32 part, u32 parts, u32 bytes) {
    GLOBAL u8* to = row + part_offset(place, part, parts, bytes);
    if (bytes == 1) store_values(costs, 1, to, parts);
    else if (bytes == 2) store_values(costs, 2, to, parts);
    else store_values(costs, 4, to, parts);
}
