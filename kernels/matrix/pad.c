#include "matrix/gather.h"
#include "matrix/pattern.h"
#include "prelude/border.h"

// The host's `Columns` explains this form of every mode. With no branch, all loads overlap.
#define COLUMN_OF(position) clamp((i32)(min(position, p.fold - position) - p.shift), 0, (i32)p.src_width - 1)
#define ADDRESS_OF(position) (row + COLUMN_OF(position) * p.pixel_bytes)

// Ones in the first `count` bytes of a word.
DEVICE u32 first_bytes(i32 count) { return count >= 4 ? ~0u : (1u << 8 * max(count, 0)) - 1; }

KERNEL(pad) {
    Piece piece = OWN_PIECE(dst);
    if (piece.bytes == 0) return;
    i32 y = border_index(piece.y - p.top, p.src_height, p.border);
    i32 x = piece.x - p.left * p.pixel_bytes, src_bytes = y < 0 ? 0 : p.src_width * p.pixel_bytes;
    const GLOBAL u8* row = ROW(SOURCE(src), max(y, 0));
    u32 words[4];
    if (x >= 0 && x + (i32)piece.bytes <= src_bytes) {
        load_span(words, 4, row + x, piece.bytes);
    } else if (p.border == BORDER_CONSTANT) {
        u32 inner[4];
        load_window(inner, 4, row, x, src_bytes);
        LOAD_PATTERN(words, piece);
        UNROLL for (int i = 0; i < 4; i++) {
            u32 inside = first_bytes(src_bytes - x - 4 * i) & ~first_bytes(-x - 4 * i);
            words[i] = blend_bits(inside, inner[i], words[i]);
        }
    } else {
        Cycle cycle = make_cycle(p.first_position, p.positions);
        GATHER(words, piece, p.pixel_bytes, cycle, (u32)(size_t)row, GLOBAL, ADDRESS_OF)
    }
    store_piece(words, piece);
}
