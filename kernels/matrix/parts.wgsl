// See parts.h.
#include "prelude/staged.wgsl"

#define PARTS 7
#define TILE_WORDS STAGED_WORDS(2048)

#define TILE_X (GROUP_X * p.tile_pixels)
#define TILE_PIXELS min(p.tile_pixels, p.width - TILE_X)
#define JOBS (TILE_PIXELS * p.pixel_bytes / 16 + 2 * PARTS)

// Runs `action` on the buffer of a part.
#define WITH_PART(part, action) \
    switch part { \
        case 0u { action(part_a); } case 1u { action(part_b); } case 2u { action(part_c); } case 3u { action(part_d); } \
        case 4u { action(part_e); } case 5u { action(part_f); } default { action(part_g); } \
    }

struct Job { piece: Piece, part: u32, part_bytes: u32, before: u32 }

#define FIND_ROW(B) row = ROW(B, GROUP_Y)

fn find_job(number: u32) -> Job {
    var index = number;
    var job = Job(Piece(), 0, p.part_bytes[0], 0);
    UNROLL for (var part = 1u; part < PARTS; part++) {
        let pieces = (TILE_PIXELS * job.part_bytes + 30) / 16;
        if index >= pieces {
            index -= pieces;
            job = Job(Piece(), part, p.part_bytes[part], job.before + job.part_bytes);
        }
    }
    var row = 0u;
    WITH_PART(job.part, FIND_ROW)
    job.piece = piece_of_run(row + TILE_X * job.part_bytes, TILE_PIXELS * job.part_bytes, index);
    return job;
}

// Runs `action` for each unit `i` of the job's piece, with `at` as its byte in the tile.
#define FOR_UNITS(unit, job, action) { \
    let pixel = job.piece.x / job.part_bytes; \
    var within = job.piece.x - pixel * job.part_bytes; \
    var start = pixel * p.pixel_bytes + job.before; \
    UNROLL for (var i = 0u; i < 16 / unit; i++) { \
        let at = start + within; \
        if i * unit < job.piece.bytes { action(unit); } \
        within += unit; \
        if within == job.part_bytes { within = 0; start += p.pixel_bytes; } \
    } \
}

#define FOR_VALUES(job, action) \
    if p.value_bytes == 1 FOR_UNITS(1, job, action) else if p.value_bytes == 2 FOR_UNITS(2, job, action) else FOR_UNITS(4, job, action)
