#include "matrix/parts.wgsl"

var<workgroup> tile: array<atomic<u32>, TILE_WORDS>;

fn staged_value(word: u32) -> u32 { return atomicLoad(&tile[word]); }

#define PUT(unit) atomicOr(&tile[staged_word(at / 4)], value_in_word(word, i, unit) << (8 * (at % 4)))

fn scatter(loaded: u32, piece: Piece, part_bytes: u32, before: u32) {
    let word = loaded >> (8 * (piece.at % 4));
    if piece.bytes > 0 { FOR_VALUES(PUT) }
}

#define LOAD(B, part) \
    pieces[part] = word_of_part<B>(p.part_bytes[part], index); \
    if pieces[part].bytes > 0 { words[part] = load_u32<B>(pieces[part].at); }
#define SCATTER(B, part) scatter(words[part], pieces[part], p.part_bytes[part], before); before += p.part_bytes[part];

fn merge_parts() {
    for (var word = THREAD_X; word < TILE_WORDS; word += GROUP_WIDTH) { atomicStore(&tile[word], 0); }
    group_barrier();
    for (var index = THREAD_X; index < MOST_WORDS; index += GROUP_WIDTH) {
        var pieces: array<Piece, 7>; var words: array<u32, 7>; var before = 0u;
        FOR_PARTS(LOAD)
        FOR_PARTS(SCATTER)
    }
    group_barrier();
    store_staged<whole>(0, ROW(whole, GROUP_Y) + TILE_X * p.pixel_bytes, TILE_PIXELS * p.pixel_bytes, THREAD_X, GROUP_WIDTH);
}
