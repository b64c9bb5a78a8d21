// A piece is a thread's share of an output row: the bytes between two aligned multiples of 16. So
// the stores of any view are whole and contiguous, and only its loads can be unaligned.
//
// The kernel has groups of 256 by 1, and the parameters `row_shift`, `row_bytes` and `height` of
// the host's `Pieces`. A group takes 2^row_shift pieces from each of as many rows as it can.
#include "prelude/span.h"

typedef struct {
    GLOBAL u8* to;
    // `x` counts bytes from the row's start. A thread that has nothing to do has 0 `bytes`.
    u32 x, y, bytes;
} Piece;

#define PIECE_INDEX ((GROUP_X << p.row_shift) + (THREAD_X & ((1u << p.row_shift) - 1)))
#define PIECE_ROW (GROUP_Y * (GROUP_WIDTH >> p.row_shift) + (THREAD_X >> p.row_shift))
#define FIND_PIECE(name, y, unit) find_piece(TARGET(name), p.name##_offset, unit, PIECE_INDEX, y, p.row_bytes, p.height)
#define OWN_PIECE(name) FIND_PIECE(name, PIECE_ROW, 1)
// A piece always has whole channel values. This one has whole pixels of 2, 4, 8 or 16 bytes too.
#define OWN_PIXELS(name, pixel_bytes) FIND_PIECE(name, PIECE_ROW, pixel_bytes)

// Alignment counts from the buffer's start, so that the host knows how many pieces there are.
DEVICE Piece find_piece(Target rows, u32 offset, const u32 unit, u32 index, u32 y, u32 row_bytes, u32 height) {
    i32 start = 16 * index - ((offset + y * rows.pitch) & (16 - unit));
    i32 x = max(start, 0), end = min(start + 16, (i32)row_bytes);
    Piece piece = {ROW(rows, y) + x, (u32)x, y, y < height ? (u32)max(end - x, 0) : 0u};
    return piece;
}

// Piece number `index` of the `bytes` from `start` on.
DEVICE Piece piece_of_run(const GLOBAL u8* start, u32 bytes, u32 index) {
    Target run = {(GLOBAL u8*)start, 0};
    return find_piece(run, (u32)(size_t)start, 1, index, 0, bytes, 1);
}

DEVICE void store_piece(const u32* words, Piece piece) { store_span(words, 4, piece.to, piece.bytes); }

// Reads `count` words from byte `start` of a row, with no branch. They can reach outside the row,
// where they are unspecified and no memory is touched.
DEVICE void load_window(u32* words, const int count, const GLOBAL u8* row, i32 start, u32 row_bytes) {
    u32 skipped = ((u32)(size_t)row + start) % 4, last_byte = start - skipped + 3;
    const GLOBAL u32* aligned = (const GLOBAL u32*)(row + (start - (i32)skipped));
    u32 low = last_byte < row_bytes + 3 ? aligned[0] : 0;
    UNROLL for (int i = 1; i <= count; i++) {
        u32 high = last_byte + 4 * i < row_bytes + 3 ? aligned[i] : 0;
        words[i - 1] = funnel(low, high, 8 * skipped);
        low = high;
    }
}

DEVICE void drop_words_if(bool condition, u32* words, const int count) {
    UNROLL for (int i = 0; i < 4 + count; i++) {
        u32 kept = words[i], later = words[i + count];
        words[i] = condition ? later : kept;
    }
}

// Moves the 16 bytes that start `bytes` into a span to its start. `bytes` is below `limit`, a
// constant of 4, 8, 16 or 32, and the span has 4 + limit / 4 words.
DEVICE void drop_bytes(u32* words, u32 bytes, const int limit) {
    if (limit > 16) drop_words_if(bytes & 16, words, 4);
    if (limit > 8) drop_words_if(bytes & 8, words, 2);
    if (limit > 4) drop_words_if(bytes & 4, words, 1);
    UNROLL for (int i = 0; i < 4; i++) words[i] = funnel(words[i], words[i + 1], 8 * (bytes % 4));
}

// The word of bytes number `a` to `d` of a span, which must be constants.
DEVICE u32 pick_span_bytes(const u32* words, const int a, const int b, const int c, const int d) {
    if (a % 4 == 0 && b == a + 1 && c == a + 2 && d == a + 3) return words[a / 4];
    const int low = a % 4 | (4 + b % 4) << 4, high = c % 4 | (4 + d % 4) << 4;
    if (a / 4 == c / 4 && b / 4 == d / 4) return pick_bytes(words[a / 4], words[b / 4], low | high << 8);
    return low_halves(pick_bytes(words[a / 4], words[b / 4], low), pick_bytes(words[c / 4], words[d / 4], high));
}

// Makes `count` words whose byte `i` is byte `source(i)` of the span `from`.
#define REARRANGE(words, count, from, source) \
    UNROLL for (int i = 0; i < 4 * (count); i += 4) \
        (words)[i / 4] = pick_span_bytes(from, source(i), source(i + 1), source(i + 2), source(i + 3))

// The bits of `chosen` where `mask` has ones, and those of `other` elsewhere.
DEVICE u32 blend_bits(u32 mask, u32 chosen, u32 other) { return (chosen & mask) | (other & ~mask); }
