#include "cloud/cloud.h"
#include "prelude/words.h"

KERNEL(cloud_pack) {
    SHARED u32 sums[SUMS_LENGTH];
    u32 earlier = 0, start;
    for (u32 group = THREAD_X; group < GROUP_X; group += GROUP_WIDTH) earlier += ARRAY(u32, counts)[group];
    sum_before(sums, earlier, &start);

    const u32 step = p.channels == 1 ? 0 : 1;
    for (u32 round = 0; round < p.rounds; round++) {
        u32 index = min(PIXEL_INDEX(round), p.area - 1), x = index % p.width, y = index / p.width;
        const GLOBAL u32* position = ROW_OF(const u32, SOURCE(points), y) + 3 * x;
        const GLOBAL u8* color = ROW(SOURCE(colors), y) + p.channels * x;
        u32 rgba = color[0] | color[step] << 8 | color[2 * step] << 16 | 0xff000000;
        u32 point[4] = {position[0], position[1], position[2], rgba}, all;
        bool kept = PIXEL_INDEX(round) < p.area && is_kept(point[2], p.max_depth_bits);
        u32 place = start + sum_before(sums, kept, &all);
        if (kept) store_words(point, 4, ARRAY(u32, dst) + 4 * place);
        start += all;
    }
    if (THREAD_X == 0 && PIXEL_INDEX(p.rounds) >= p.area) ARRAY(u32, total)[0] = start;
}
