#include "matrix/parts.wgsl"

var<workgroup> tile: array<u32, TILE_WORDS>;

#define TAKE(unit) word = with_value(word, i, unit, value_in_word(tile[staged_word(at / 4)], at / unit, unit))

fn gather(piece: Piece) -> u32 {
    var word = 0u;
    FOR_VALUES(piece, TAKE)
    return word;
}

#define STORE(B, piece) store_span<B, 1>(array(gather(piece)), piece.at, piece.bytes)

fn split_parts() {
    let start = ROW(whole, GROUP_Y) + TILE_X * p.pixel_bytes; let bytes = TILE_PIXELS * p.pixel_bytes;
    // The tile starts with the word that holds its first byte. All loads are in flight together.
    before = start % 4;
    var words: array<u32, 8>;
    UNROLL for (var i = 0u; i < 8; i++) { words[i] = load_u32<whole>(min(start - before + 4 * (THREAD_X + GROUP_WIDTH * i), start + bytes - 1)); }
    UNROLL for (var i = 0u; i < 8; i++) { tile[staged_word(THREAD_X + GROUP_WIDTH * i)] = words[i]; }
    group_barrier();
    FOR_PARTS(STORE)
}
