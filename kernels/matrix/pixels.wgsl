// Collects a piece from pixels of any size that lie anywhere. The kernel defines
// `pixel_address(origin, position)`, and `read_word(at)` for the aligned word that holds an address.
#include "prelude/piece.wgsl"

// Column `x` has the position (x + first) % period, or x where the period is 0.
struct Cycle { first: u32, period: u32 }

#define IN_ORDER Cycle(0, 0)

fn gather_units<UNIT>(piece: Piece, pixel_bytes: u32, cycle: Cycle, origin: u32) -> array<u32, 4> {
    var position = piece.x / pixel_bytes;
    var within = piece.x - position * pixel_bytes;
    if cycle.period != 0 { position = (position + cycle.first) % cycle.period; }
    var words: array<u32, 4>;
    UNROLL for (var i = 0u; i < 16 / UNIT; i++) {
        if i * UNIT < piece.bytes {
            let at = pixel_address(origin, position) + within;
            set_span_value(words, i, UNIT, value_in_word(read_word(at), at, UNIT));
        }
        within += UNIT;
        if within == pixel_bytes { within = 0; position++; }
        if position == cycle.period { position = 0; }
    }
    return words;
}

// `alignment` has the low bits of every pixel's address.
fn gather_pixels(piece: Piece, pixel_bytes: u32, cycle: Cycle, origin: u32, alignment: u32) -> array<u32, 4> {
    if (pixel_bytes | alignment | piece.x | piece.bytes) % 4 == 0 { return gather_units<4>(piece, pixel_bytes, cycle, origin); }
    return gather_units<1>(piece, pixel_bytes, cycle, origin);
}
