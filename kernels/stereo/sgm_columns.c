// Takes the vertical and diagonal paths out from the middle.
#define STRIDE COLUMN_STRIDE
#include "stereo/sgm_path.h"

DEVICE void load_checkpoint(Sums* checkpoint, const GLOBAL u32* own_volumes, const LOCAL uint4* offsets) {
    load_sums(checkpoint, own_volumes + offsets[STRIDE - 1].z, own_volumes + offsets[STRIDE - 1].w);
}

RESIDENT_KERNEL(sgm_columns, LABELS <= 4 ? 4 : 3) {
    SHARED Route routes[GROUP_HEIGHT];
    DECLARE_LANES(lanes);
    DECLARE_SLAB(slab);
    DECLARE_MATCHING(matching);
    LOCAL Route* route = routes + THREAD_Y;
    Problem problem = {slab, matching, SOURCE(left), ARRAY(const u32, left_codes), p.axes};
    const Line line = column_line(slab, GROUP_X, THREAD_Y);
    const GLOBAL u32* right_codes = ARRAY(const u32, right_codes);
    const GLOBAL u32* own_codes = lane_codes(right_codes, lanes);
    GLOBAL u32* own_volumes = lane_volumes(ARRAY(u32, volumes), lanes);
    GLOBAL u32* end = path_end(ARRAY(u32, column_ends), slab, line, lanes);

    Paths paths;
    Codes codes;
    Sums checkpoint;
    start_paths(&paths, lanes, matching, true, end);
    plan_steps(route, &problem, lanes, line, true, 0);
    lanes_barrier();
    load_codes(&codes, own_codes, route->offsets);
    load_checkpoint(&checkpoint, own_volumes, route->offsets);
    NO_UNROLL for (u32 first = 0; first < slab.half_rows; first += STRIDE) {
        if (first % BATCH == 0) prefetch_batch(route, lanes, first, right_codes + piece_to_prefetch(line, lanes), ARRAY(u32, volumes), 1, STRIDE);
        Stride stride;
        u32 replayed[LABELS], sums[STRIDE][LABELS] = {{0}};
        unpack_sums(replayed, &checkpoint);
        match_codes(&stride, &codes, route, first);
        load_codes(&codes, own_codes, offsets_at(route, first + STRIDE));
        load_checkpoint(&checkpoint, own_volumes, offsets_at(route, first + STRIDE));
        replace_outside_costs(&stride, route, first, lanes);
        walk_and_replay(sums, &paths, replayed, &stride, lanes);
        UNROLL for (int step = 0; step < STRIDE; step++) {
            uint4 at = offsets_at(route, first)[step];
            store_sums(sums[step], own_volumes + at.z, own_volumes + at.w);
        }
        keep_planning(route, &problem, lanes, line, true, first);
    }
    store_words(paths.costs, LABELS, end);
}
