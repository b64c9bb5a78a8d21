// See fill_holes.c.
#include "prelude/piece.wgsl"
#include "stereo/disparity.wgsl"

#define PIXELS 8
#define NONE 32768

var<workgroup> firsts: array<i32, GROUP_WIDTH>;
var<workgroup> lasts: array<i32, GROUP_WIDTH>;

// The piece that was loaded last.
var<private> values: array<i32, PIXELS>;

fn or_else(value: i32, other: i32) -> i32 { return select(value, other, value == NONE); }
fn row_piece(index: u32) -> Piece { return piece_of_run(ROW(map, GROUP_X), 2 * p.width, index); }

fn load_piece(piece: Piece) -> i32 {
    let words = load_span<map, 4>(piece.at, piece.bytes);
    var first = NONE;
    UNROLL for (var i = 0u; i < PIXELS; i++) {
        let value = span_disparity(words, i, 2);
        values[i] = select(value, NONE, value == INVALID || 2 * i >= piece.bytes);
        first = or_else(first, values[i]);
    }
    return first;
}

fn fill_piece(piece: Piece, before_piece: i32, after_piece: i32) -> i32 {
    load_piece(piece);
    var afters: array<i32, PIXELS>; var words: array<u32, 4>;
    var before = before_piece; var after = after_piece; var most = INVALID;
    UNROLL for (var i = 1; i <= PIXELS; i++) { after = or_else(values[PIXELS - i], after); afters[PIXELS - i] = after; }
    UNROLL for (var i = 0; i < PIXELS; i++) {
        before = or_else(values[i], before); most = max(most, values[i]);
        set_span_value(words, i, 2, u32(min(before, afters[i])) & 0xffff);
    }
    if most == NONE { store_piece<map>(words, piece); }
    return before;
}

fn fill_holes() {
    let pieces = (ROW(map, GROUP_X) % 16 + 2 * p.width + 15) / 16; let length = (pieces + GROUP_WIDTH - 1) / GROUP_WIDTH;
    let start = min(THREAD_X * length, pieces); let end = min(start + length, pieces);

    var first = NONE; var last = NONE;
    for (var index = start; index < end; index++) {
        first = or_else(first, load_piece(row_piece(index)));
        UNROLL for (var i = 0; i < PIXELS; i++) { last = or_else(values[i], last); }
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();
    if start == end { return; }

    var before = NONE; var beyond = NONE; var after = NONE; var ahead = start;
    for (var other = THREAD_X; other > 0 && before == NONE; other--) { before = lasts[other - 1]; }
    for (var other = THREAD_X + 1; other * length < pieces && beyond == NONE; other++) { beyond = firsts[other]; }
    for (var index = start; index < end; index++) {
        while ahead == index || (after == NONE && ahead < end) {
            ahead++;
            after = beyond;
            if ahead < end { after = load_piece(row_piece(ahead)); }
        }
        before = fill_piece(row_piece(index), before, after);
    }
}
