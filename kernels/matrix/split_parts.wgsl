#include "matrix/parts.wgsl"

var<workgroup> tile: array<u32, TILE_WORDS>;

#define TAKE(unit) word = with_value(word, i, unit, value_in_word(tile[staged_word(at / 4)], at / unit, unit))

fn gather(piece: Piece, part_bytes: u32, before: u32) -> u32 {
    var word = 0u;
    FOR_VALUES(TAKE)
    return word;
}

#define STORE(B, part) { \
    let part_bytes = p.part_bytes[part]; let piece = word_of_part<B>(part_bytes, index); \
    if piece.bytes > 0 { store_span<B, 1>(array(gather(piece, part_bytes, before)), piece.at, piece.bytes); } \
    before += part_bytes; \
}

fn split_parts() {
    let start = ROW(whole, GROUP_Y) + TILE_X * p.pixel_bytes; let bytes = TILE_PIXELS * p.pixel_bytes;
    // The tile starts with the word that holds its first byte. All loads are in flight together.
    let skipped = start % 4;
    var words: array<u32, 8>;
    UNROLL for (var i = 0u; i < 8; i++) { words[i] = load_u32<whole>(min(start - skipped + 4 * (THREAD_X + GROUP_WIDTH * i), start + bytes - 1)); }
    UNROLL for (var i = 0u; i < 8; i++) { tile[staged_word(THREAD_X + GROUP_WIDTH * i)] = words[i]; }
    group_barrier();
    for (var index = THREAD_X; index < MOST_WORDS; index += GROUP_WIDTH) {
        var before = skipped;
        FOR_PARTS(STORE)
    }
}
