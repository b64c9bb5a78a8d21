// See bp.h.
#include "belief/grid.wgsl"

#define PART 16

alias Part = array<u32, PART>;

fn part_offset(place: u32, part: u32, bytes: u32) -> u32 { return 16 * (place * p.parts * bytes + part); }

fn load_part<B, BYTES>(at: u32) -> Part {
    var values: Part;
    UNROLL for (var piece = 0u; piece < BYTES; piece++) {
        let words = load_words<B, 4>(at + 16 * p.parts * piece);
        UNROLL for (var i = 0u; i < PART / BYTES; i++) { values[PART / BYTES * piece + i] = span_value(words, i, BYTES); }
    }
    return values;
}

fn store_part<B, BYTES>(values: Part, at: u32) {
    UNROLL for (var piece = 0u; piece < BYTES; piece++) {
        var words: array<u32, 4>;
        UNROLL for (var i = 0u; i < PART / BYTES; i++) { set_span_value(words, i, BYTES, values[PART / BYTES * piece + i]); }
        store_words<B, 4>(words, at + 16 * p.parts * piece);
    }
}

fn load_costs<B>(row: u32, place: u32, part: u32, bytes: u32) -> Part {
    let at = row + part_offset(place, part, bytes);
    if bytes == 1 { return load_part<B, 1>(at); }
    if bytes == 2 { return load_part<B, 2>(at); }
    return load_part<B, 4>(at);
}

fn store_costs<B>(values: Part, row: u32, place: u32, part: u32, bytes: u32) {
    let at = row + part_offset(place, part, bytes);
    if bytes == 1 { store_part<B, 1>(values, at); }
    else if bytes == 2 { store_part<B, 2>(values, at); }
    else { store_part<B, 4>(values, at); }
}
