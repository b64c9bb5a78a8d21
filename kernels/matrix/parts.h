// A pixel of the whole is a pixel of each part in turn. A group keeps `tile_pixels` of a row of the
// whole in its memory, and each thread moves pieces of the parts' rows from or to there.
#include "prelude/staged.h"

#define PARTS 7
#define TILE_WORDS STAGED_WORDS(2048)

#define TILE_X (GROUP_X * p.tile_pixels)
#define TILE_PIXELS min(p.tile_pixels, p.width - TILE_X)
// Enough pieces for that many bytes at any address.
#define MOST_PIECES(bytes) (((bytes) + 30) / 16)
#define JOBS (TILE_PIXELS * p.pixel_bytes / 16 + 2 * PARTS)

typedef struct {
    Piece piece;
    // The bytes of the part's pixel, and those of the whole's that lie before it.
    u32 part_bytes, before;
} Job;

// `rows` holds the start of the group's row in each part.
DEVICE Job find_job(const Params p, const GLOBAL u8** rows, u32 index) {
    const GLOBAL u8* row = rows[0];
    u32 part_bytes = p.part_bytes[0], before = 0;
    UNROLL for (int part = 1; part < PARTS; part++) {
        u32 pieces = MOST_PIECES(TILE_PIXELS * part_bytes);
        if (index < pieces) break;
        index -= pieces, before += part_bytes, part_bytes = p.part_bytes[part], row = rows[part];
    }
    Job job = {piece_of_run(row + TILE_X * part_bytes, TILE_PIXELS * part_bytes, index), part_bytes, before};
    return job;
}

// Runs `move` for each unit `i` of the job's piece, with `at` pointing to its place in the tile.
#define FOR_UNITS(unit, is_plane, job, tile, move) { \
    u32 part_bytes = is_plane ? sizeof(unit) : job.part_bytes, pixel = job.piece.x / part_bytes; \
    u32 within = is_plane ? 0 : job.piece.x - pixel * part_bytes, start = pixel * p.pixel_bytes + job.before; \
    UNROLL for (int i = 0; i < 16 / sizeof(unit); i++) { \
        LOCAL unit* at = (LOCAL unit*)((LOCAL u8*)tile + staged_byte(start + within)); \
        if (i * sizeof(unit) < job.piece.bytes) move(unit); \
        within += sizeof(unit); \
        if (within == part_bytes) within = 0, start += p.pixel_bytes; \
    } \
}

#define FOR_VALUES(job, tile, move) \
    if (job.part_bytes == 1) FOR_UNITS(u8, true, job, tile, move) \
    else if (p.value_bytes == 1) FOR_UNITS(u8, false, job, tile, move) \
    else if (p.value_bytes == 2) FOR_UNITS(u16, false, job, tile, move) \
    else FOR_UNITS(u32, false, job, tile, move)

#define PART_ROW(name) ROW(SOURCE(name), GROUP_Y)
#define DECLARE_PART_ROWS(name) \
    const GLOBAL u8* name[PARTS] = {PART_ROW(part_a), PART_ROW(part_b), PART_ROW(part_c), PART_ROW(part_d), PART_ROW(part_e), PART_ROW(part_f), PART_ROW(part_g)}
