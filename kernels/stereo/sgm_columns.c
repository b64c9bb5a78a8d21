#include "stereo/sgm_path.h"

// The steps whose memory is on its way to registers.
#define AHEAD (LABELS <= 8 ? 2 : 1)

// Plans the 32 steps from `first` of the line that has `column` in the image's top row.
DEVICE void plan_steps(LOCAL Route* route, const Problem* problem, Lanes lanes, u32 column, i32 dx, u32 first,
                       bool outward) {
    Slab slab = problem->slab;
    u32 step = first + lanes.id, row = min(step, slab.half_rows - 1) + (outward ? slab.half_rows : 0);
    Visit visits[2];
    UNROLL for (int back = 0; back < 2; back++) {
        u32 x = column + slab.padded_width + dx * (i32)(image_row(slab, row) % slab.padded_width);
        visits[back] = visit(problem, x % slab.padded_width, row, back ? -dx : dx, back ? -1 : 1);
        row = 2 * slab.half_rows - 1 - row;
    }
    plan_step(route, step, problem->matching, visits[0], visits[1]);
}

KERNEL(sgm_columns) {
    SHARED Route routes[GROUP_HEIGHT];
    DECLARE_LANES(lanes);
    DECLARE_SLAB(slab);
    DECLARE_MATCHING(matching);
    LOCAL Route* route = routes + THREAD_Y;
    Problem problem = {slab, matching, SOURCE(left), ARRAY(const u32, left_codes), p.axes};
    // A group's columns lie four apart, so that they read the same copy of the codes.
    const u32 axis = GROUP_Y, column = GROUP_X / 4 * 16 + GROUP_X % 4 + 4 * THREAD_Y;
    const i32 dx = axis == 2 ? -1 : axis;
    const GLOBAL u8* own_codes = lane_codes(ARRAY(const u8, right_codes), lanes);
    GLOBAL u8* volume = ARRAY(u8, volumes) + axis * VOLUME_PIXEL_BYTES;
    GLOBAL u8* own_volume = volume + LABELS * SUM_BYTES * lanes.id;
    GLOBAL u32* path_end = ARRAY(u32, path_ends) + ((u64)axis * slab.padded_width + column) * LABEL_SPAN;

    Paths paths;
    start_paths(&paths, lanes, matching);
    if (OUTWARD || slab.first_row > 0) load_words(paths.costs, LABELS, path_end + LABELS * lanes.id);
    find_least(&paths, lanes);

    plan_steps(route, &problem, lanes, column, dx, 0, OUTWARD);
    lanes_barrier();
    Codes codes[AHEAD];
    Sums earlier[AHEAD];
    uint4 offsets[AHEAD];
    UNROLL for (int i = 0; i < AHEAD; i++) {
        offsets[i] = route->offsets[i];
        load_codes(codes + i, own_codes, offsets[i]);
        if (OUTWARD) load_sums(earlier + i, own_volume, offsets[i]);
    }

    NO_UNROLL for (u32 batch = 0; batch < slab.half_rows; batch += BATCH) {
        if (is_time_to_plan(batch)) plan_steps(route, &problem, lanes, column, dx, batch + LANES / 2, OUTWARD);
        lanes_barrier();
        prefetch_batch(route, lanes, batch, ARRAY(const u8, right_codes) + 128 * (column / 4 % LABELS), volume, OUTWARD);
        NO_UNROLL for (u32 first = batch % ROUTE_STEPS; first < batch % ROUTE_STEPS + BATCH; first += AHEAD) {
            UNROLL for (int i = 0; i < AHEAD; i++) {
                u32 costs[LABELS], added[LABELS];
                uint4 next = route->offsets[(first + AHEAD) % ROUTE_STEPS + i];
                matching_costs(costs, route, first + i, lanes, codes + i);
                load_codes(codes + i, own_codes, next);
                advance(&paths, added, costs, route->left[first + i].w, lanes);
                store_sums(added, earlier + i, OUTWARD, own_volume, offsets[i]);
                if (OUTWARD) load_sums(earlier + i, own_volume, next);
                offsets[i] = next;
            }
        }
    }
    store_words(paths.costs, LABELS, path_end + LABELS * lanes.id);
}
