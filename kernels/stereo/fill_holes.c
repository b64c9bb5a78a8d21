// Each thread fills the holes in its own stretch of the row, knowing the ends of the other stretches.
// A stretch is a few pieces of 16 aligned bytes.
#include "prelude/piece.h"
#include "stereo/disparity.h"

#define PIXELS 8
// A hole. It is larger than any disparity, so that the smaller of two neighbours is one that exists, and
// its low half is INVALID.
#define NONE 32768

DEVICE i32 or_else(i32 value, i32 other) { return value == NONE ? other : value; }

// Gives the first value that exists. Past the piece's end there is none.
DEVICE i32 load_piece(i32* values, Piece piece) {
    u32 words[4];
    if (piece.bytes == 16) load_words(words, 4, piece.to);
    i32 first = NONE;
    UNROLL for (int i = PIXELS - 1; i >= 0; i--) {
        i32 value = piece.bytes == 16 ? span_disparity(words, i, 2) : 2 * i < piece.bytes ? ((GLOBAL i16*)piece.to)[i] : INVALID;
        values[i] = value == INVALID ? NONE : value;
        first = or_else(values[i], first);
    }
    return first;
}

// Gives what then lies before the next piece.
DEVICE i32 fill_piece(Piece piece, i32 before, i32 after) {
    i32 values[PIXELS], afters[PIXELS], most = INVALID;
    u32 words[4];
    load_piece(values, piece);
    UNROLL for (int i = PIXELS - 1; i >= 0; i--) afters[i] = after = or_else(values[i], after);
    UNROLL for (int i = 0; i < PIXELS; i++) {
        before = or_else(values[i], before), most = max(most, values[i]);
        set_span_value(words, i, 2, min(before, afters[i]) & 0xffff);
    }
    if (most == NONE) store_piece(words, piece);
    return before;
}

KERNEL(fill_holes) {
    SHARED i32 firsts[GROUP_WIDTH], lasts[GROUP_WIDTH];
    const GLOBAL u8* row = ROW(TARGET(map), GROUP_X);
    const u32 bytes = 2 * p.width, pieces = ((u32)(size_t)row % 16 + bytes + 15) / 16;
    const u32 length = (pieces + GROUP_WIDTH - 1) / GROUP_WIDTH;
    const u32 start = min(THREAD_X * length, pieces), end = min(start + length, pieces);

    i32 values[PIXELS], first = NONE, last = NONE;
    NO_UNROLL for (u32 index = start; index < end; index++) {
        first = or_else(first, load_piece(values, piece_of_run(row, bytes, index)));
        UNROLL for (int i = 0; i < PIXELS; i++) last = or_else(values[i], last);
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();
    if (start == end) return;

    i32 before = NONE, beyond = NONE, after = NONE;
    for (u32 other = THREAD_X; other > 0 && before == NONE; other--) before = lasts[other - 1];
    for (u32 other = THREAD_X + 1; other * length < pieces && beyond == NONE; other++) beyond = firsts[other];
    // `after` comes from the piece `ahead`, or from beyond the stretch.
    NO_UNROLL for (u32 index = start, ahead = start; index < end; index++) {
        NO_UNROLL while (ahead == index || (after == NONE && ahead < end)) {
            after = ++ahead < end ? load_piece(values, piece_of_run(row, bytes, ahead)) : beyond;
        }
        before = fill_piece(piece_of_run(row, bytes, index), before, after);
    }
}
