#include "matrix/parts.wgsl"

var<workgroup> tile: array<atomic<u32>, TILE_WORDS>;

#define PUT(unit) atomicOr(&tile[staged_word(at / 4)], value_in_word(word, i, unit) << (8 * (at % 4)))

fn scatter(word: u32, piece: Piece) { FOR_VALUES(piece, PUT) }

fn tile_word(x: u32) -> u32 {
    return funnel(atomicLoad(&tile[staged_word(x / 4)]), atomicLoad(&tile[staged_word(x / 4 + 1)]), 8 * (x % 4));
}

#define LOAD(B, piece) scatter(load_u32<B>(piece.at) >> (8 * (piece.at % 4)), piece)
#define STORE(B, piece) store_span<B, 1>(array(tile_word(piece.x)), piece.at, piece.bytes)

fn merge_parts() {
    for (var word = THREAD_X; word < TILE_WORDS; word += GROUP_WIDTH) { atomicStore(&tile[word], 0); }
    group_barrier();
    FOR_PARTS(LOAD)
    group_barrier();
    FOR_WORDS(whole, p.pixel_bytes, STORE)
}
