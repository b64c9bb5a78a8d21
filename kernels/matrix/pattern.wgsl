// A pixel that repeats along a row, as pattern.h describes it.
#include "prelude/piece.wgsl"

const MAX_SHORT_PERIOD = 32u;

fn load_pattern(piece: Piece) -> array<u32, 4> {
    let phase = piece.x % p.period;
    if p.period > MAX_SHORT_PERIOD { return load_window<long_pattern, 4>(START(long_pattern), i32(phase), p.period + 16); }
    return drop_bytes<12>(p.pattern, phase);
}
