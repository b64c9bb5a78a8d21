// See parts.h. So many buffers can each be bound in one width only, so a thread moves one word at a
// time, and its neighbours the next ones.
#include "prelude/staged.wgsl"

#define TILE_WORDS STAGED_WORDS(2048)

#define TILE_X (GROUP_X * p.tile_pixels)
#define TILE_PIXELS min(p.tile_pixels, p.width - TILE_X)

// Runs `action` on each aligned word of the tile in a buffer, which it knows as `piece`.
#define FOR_WORDS(B, pixel_bytes, action) { \
    let start = ROW(B, GROUP_Y) + TILE_X * pixel_bytes; let bytes = TILE_PIXELS * pixel_bytes; \
    for (var edge = i32(4 * THREAD_X - start % 4); max(edge, 0) < i32(bytes); edge += 4 * GROUP_WIDTH) { \
        let x = u32(max(edge, 0)); \
        let piece = Piece(start + x, x, 0, min(u32(edge + 4), bytes) - x); \
        action(B, piece); \
    } \
}

// The bytes of the present part's pixel, and those of the whole's that lie before it.
var<private> part_bytes: u32;
var<private> before: u32;

#define FOR_PART(B, index, action) before += part_bytes; part_bytes = p.part_bytes[index]; FOR_WORDS(B, part_bytes, action)
#define FOR_PARTS(action) \
    FOR_PART(part_a, 0, action) FOR_PART(part_b, 1, action) FOR_PART(part_c, 2, action) FOR_PART(part_d, 3, action) \
    FOR_PART(part_e, 4, action) FOR_PART(part_f, 5, action) FOR_PART(part_g, 6, action)

// Runs `action` for each unit `i` of a part's piece, with `at` as its byte in the tile.
#define FOR_UNITS(unit, piece, action) { \
    let pixel = piece.x / part_bytes; \
    var within = piece.x - pixel * part_bytes; \
    var start = pixel * p.pixel_bytes + before; \
    UNROLL for (var i = 0u; i < 4 / unit; i++) { \
        let at = start + within; \
        if i * unit < piece.bytes { action(unit); } \
        within += unit; \
        if within == part_bytes { within = 0; start += p.pixel_bytes; } \
    } \
}

#define FOR_VALUES(piece, action) \
    if p.value_bytes == 1 FOR_UNITS(1, piece, action) else if p.value_bytes == 2 FOR_UNITS(2, piece, action) else FOR_UNITS(4, piece, action)
