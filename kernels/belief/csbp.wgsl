// See csbp.h. Here a `vec4u` holds a quad.
#include "belief/grid.wgsl"

#define QUAD 4
#define LABELS 0
#define COSTS 1
#define RECEIVED 2
#define FIELDS 6

struct Level { width: u32, quads: u32 }

fn entry_offset(level: Level, field: u32, x: u32, entry: u32) -> u32 {
    return VALUE_BYTES * ((field * places_in_row(level.width) + place_of(x, level.width)) * QUAD * level.quads + entry);
}

fn load_quad<B>(row: u32, level: Level, field: u32, x: u32, quad: u32) -> vec4u {
    let words = load_words<B, VALUE_BYTES>(row + entry_offset(level, field, x, QUAD * quad));
    var values: vec4u;
    UNROLL for (var i = 0; i < QUAD; i++) { values[i] = span_value(words, i, VALUE_BYTES); }
    return values;
}

fn store_quad<B>(values: vec4u, row: u32, level: Level, field: u32, x: u32, quad: u32) {
    var words: array<u32, VALUE_BYTES>;
    UNROLL for (var i = 0; i < QUAD; i++) { set_span_value(words, i, VALUE_BYTES, values[i]); }
    store_words<B, VALUE_BYTES>(words, row + entry_offset(level, field, x, QUAD * quad));
}

fn sum_received<B>(row: u32, level: Level, x: u32, quad: u32) -> vec4u {
    var sums = vec4u();
    UNROLL for (var side = 0u; side < SIDES; side++) { sums += load_quad<B>(row, level, RECEIVED + side, x, quad); }
    return sums;
}
