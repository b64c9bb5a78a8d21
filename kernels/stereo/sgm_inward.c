// Takes the paths of all axes to the middle. The longest lines start first.
#define STRIDE ROW_STRIDE
#include "stereo/sgm_path.h"

RESIDENT_KERNEL(sgm_inward, LABELS <= 4 ? 5 : LABELS == 8 ? 4 : 3) {
    SHARED Route routes[GROUP_HEIGHT];
    DECLARE_LANES(lanes);
    DECLARE_SLAB(slab);
    DECLARE_MATCHING(matching);
    LOCAL Route* route = routes + THREAD_Y;
    Problem problem = {slab, matching, SOURCE(left), ARRAY(const u32, left_codes), p.axes};
    const u32 row_groups = 2 * slab.half_rows / GROUP_HEIGHT;
    const u32 groups = row_groups + p.axes * slab.padded_width / GROUP_HEIGHT;
    const u32 group = 2 * slab.half_rows > slab.padded_width ? groups - 1 - GROUP_X : GROUP_X;
    Line line = {true, 0, GROUP_HEIGHT * group + THREAD_Y};
    if (group >= row_groups) line = column_line(slab, group - row_groups, THREAD_Y);
    const GLOBAL u32* right_codes = ARRAY(const u32, right_codes);
    const GLOBAL u32* own_codes = lane_codes(right_codes, lanes);
    GLOBAL u32* own_volumes = lane_volumes(ARRAY(u32, volumes), lanes);
    GLOBAL u32* end = path_end(line.is_row ? ARRAY(u32, row_ends) : ARRAY(u32, column_ends), slab, line, lanes);

    Paths paths;
    Codes codes;
    start_paths(&paths, lanes, matching, !line.is_row && slab.first_row > 0, end);
    plan_steps(route, &problem, lanes, line, false, 0);
    lanes_barrier();
    load_codes(&codes, own_codes, route->offsets);
    NO_UNROLL for (u32 first = 0; first < steps_of(slab, line); first += STRIDE) {
        if (first % BATCH == 0) prefetch_batch(route, lanes, first, right_codes + piece_to_prefetch(line, lanes), right_codes, 0, 1);
        Stride stride;
        match_codes(&stride, &codes, route, first);
        load_codes(&codes, own_codes, offsets_at(route, first + STRIDE));
        replace_outside_costs(&stride, route, first, lanes);
        uint4 at = *offsets_at(route, first);
        UNROLL for (int step = 0; step < STRIDE; step++) {
            u32 added[LABELS];
            additions(added, &paths, stride.penalties[step], lanes);
            arrive(&paths, added, stride.costs[step], lanes);
            if (step == 0 && (line.is_row || first % COLUMN_STRIDE == 0)) store_sums(added, own_volumes + at.z, own_volumes + at.w);
        }
        keep_planning(route, &problem, lanes, line, false, first);
    }
    store_words(paths.costs, LABELS, end);
}
