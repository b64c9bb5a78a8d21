#include "matrix/parts.h"

#define TAKE(unit) words[i * sizeof(unit) / 4] |= (u32)*at << (8 * (i * sizeof(unit) % 4))

KERNEL(split_parts) {
    SHARED u32 tile[TILE_WORDS];
    const GLOBAL u8* from = ROW(SOURCE(whole), GROUP_Y) + TILE_X * p.pixel_bytes;
    const u32 bytes = TILE_PIXELS * p.pixel_bytes;
    NO_UNROLL for (u32 x = 16 * THREAD_X; x < bytes; x += 16 * GROUP_WIDTH) {
        u32 words[4];
        load_span(words, 4, from + x, bytes - x);
        UNROLL for (int i = 0; i < 4; i++) tile[staged_word(x / 4) + i] = words[i];
    }
    group_barrier();
    DECLARE_PART_ROWS(rows);
    NO_UNROLL for (u32 index = THREAD_X; index < JOBS; index += GROUP_WIDTH) {
        Job job = find_job(p, rows, index);
        if (job.piece.bytes == 0) continue;
        u32 words[4] = {0};
        FOR_VALUES(job, tile, TAKE)
        store_piece(words, job.piece);
    }
}
