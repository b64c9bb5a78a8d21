// See parts.h. So many buffers can each be bound in one width only, so a thread moves one word of each
// part at a time, and its neighbours the next ones.
#include "prelude/staged.wgsl"

#define TILE_WORDS STAGED_WORDS(2048)

#define TILE_X (GROUP_X * p.tile_pixels)
#define TILE_PIXELS min(p.tile_pixels, p.width - TILE_X)

#define FOR_PARTS(action) \
    action(part_a, 0) action(part_b, 1) action(part_c, 2) action(part_d, 3) action(part_e, 4) action(part_f, 5) action(part_g, 6)
// The first part is the largest.
#define MOST_WORDS ((TILE_PIXELS * p.part_bytes[0] + 6) / 4)

fn word_of_part<B>(part_bytes: u32, index: u32) -> Piece {
    return word_of_run(ROW(B, GROUP_Y) + TILE_X * part_bytes, TILE_PIXELS * part_bytes, index);
}

// Runs `action` for each unit `i` of a part's `piece`, with `at` as its byte in the tile. The part's pixel
// has `size` bytes, and `before` bytes of the whole's lie before it.
#define FOR_UNITS(unit, size, action) { \
    let pixel = piece.x / size; \
    var within = piece.x - pixel * size; \
    var start = pixel * p.pixel_bytes + before; \
    UNROLL for (var i = 0u; i < 4 / unit; i++) { \
        let at = start + within; \
        if i * unit < piece.bytes { action(unit); } \
        within += unit; \
        if within == size { within = 0; start += p.pixel_bytes; } \
    } \
}

#define FOR_VALUES(action) \
    if part_bytes == 1 FOR_UNITS(1, 1, action) \
    else if p.value_bytes == 1 FOR_UNITS(1, part_bytes, action) \
    else if p.value_bytes == 2 FOR_UNITS(2, part_bytes, action) \
    else FOR_UNITS(4, part_bytes, action)
