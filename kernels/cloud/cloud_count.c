#include "cloud/cloud.h"

KERNEL(cloud_count) {
    SHARED u32 sums[SUMS_LENGTH];
    u32 count = 0, all;
    for (u32 round = 0; round < p.rounds; round++) {
        u32 index = PIXEL_INDEX(round);
        if (index >= p.area) break;
        u32 depth_bits = ROW_OF(const u32, SOURCE(points), index / p.width)[3 * (index % p.width) + 2];
        count += is_kept(depth_bits, p.max_depth_bits);
    }
    sum_before(sums, count, &all);
    if (THREAD_X == 0) ARRAY(u32, counts)[GROUP_X] = all;
}
