#include "matrix/parts.h"

#define PUT(unit) *at = words[i * sizeof(unit) / 4] >> (8 * (i * sizeof(unit) % 4))

KERNEL(merge_parts) {
    SHARED u32 tile[TILE_WORDS];
    DECLARE_PART_ROWS(rows);
    NO_UNROLL for (u32 index = THREAD_X; index < JOBS; index += GROUP_WIDTH) {
        Job job = find_job(p, rows, index);
        if (job.piece.bytes == 0) continue;
        u32 words[4];
        load_span(words, 4, job.piece.to, job.piece.bytes);
        FOR_VALUES(job, tile, PUT)
    }
    group_barrier();
    GLOBAL u8* to = ROW(TARGET(whole), GROUP_Y) + TILE_X * p.pixel_bytes;
    store_staged(tile, 0, to, TILE_PIXELS * p.pixel_bytes, THREAD_X, GROUP_WIDTH);
}
