// A group makes two pieces a thread. It first copies the parts of the source's rows that they need,
// its lines, to group memory. An odd number of words to a line spreads a column over the banks.
#include "matrix/gather.h"

#define TILE_WORDS 2816
#define LOADS 3
#define BYTES (KNOWN_BYTES ? KNOWN_BYTES : p.pixel_bytes)
#define ADDRESS_OF(x) (column + ((x) - first_line) * (4 * line_words))

KERNEL(transpose) {
    SHARED u32 tile[TILE_WORDS];
    u32 half_rows = GROUP_WIDTH >> p.row_shift, top = GROUP_Y * 2 * half_rows;
    u32 slack = (p.dst_offset | p.dst_pitch) % 16 == 0 ? 0 : 15;
    u32 start = 16 * GROUP_X << p.row_shift, end = min(start + (16u << p.row_shift), p.row_bytes);
    u32 first_line = (max(start, slack) - slack) / BYTES, end_line = (end + BYTES - 1) / BYTES;
    u32 line_bytes = min(2 * half_rows, p.height - top) * BYTES, line_words = 4 * p.line_pieces + 1;

    u32 loaded[LOADS][4], place[LOADS];
    UNROLL for (int i = 0; i < LOADS; i++) {
        u32 index = THREAD_X + i * GROUP_WIDTH, line = index * p.per_line_piece >> 20;
        u32 x = 16 * (index - line * p.line_pieces);
        place[i] = first_line + line < end_line && x < line_bytes ? line * line_words + x / 4 : TILE_WORDS;
        if (place[i] == TILE_WORDS) continue;
        load_span(loaded[i], 4, ROW(SOURCE(src), first_line + line) + top * BYTES + x, line_bytes - x);
    }
    UNROLL for (int i = 0; i < LOADS; i++) {
        if (place[i] == TILE_WORDS) continue;
        UNROLL for (int word = 0; word < 4; word++) tile[place[i] + word] = loaded[i][word];
    }
    group_barrier();

    NO_UNROLL for (u32 y = THREAD_X >> p.row_shift; y < 2 * half_rows; y += half_rows) {
        Piece piece = FIND_PIECE(dst, top + y, 1);
        if (piece.bytes == 0) continue;
        const LOCAL u8* column = (const LOCAL u8*)tile + y * BYTES;
        u32 words[4];
        GATHER(words, piece, BYTES, IN_ORDER, 0, LOCAL, ADDRESS_OF)
        store_piece(words, piece);
    }
}
