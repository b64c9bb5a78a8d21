#include "stereo/sgm_winner.h"

// The steps whose memory is on its way to registers.
#define AHEAD (LABELS <= 8 ? 2 : 1)
#define PATH_COUNT (2 * AXES + 2)

typedef struct {
    Problem problem;
    u32 row, uniqueness;
    const GLOBAL u8* right_codes;
    GLOBAL u8* volumes;
    GLOBAL u32* winners;
    GLOBAL u32* right_winners;
} Row;

DEVICE void plan_steps(LOCAL Route* route, const Row* row, Lanes lanes, u32 first) {
    const Problem* problem = &row->problem;
    u32 step = first + lanes.id, last = problem->slab.padded_width - 1, x = min(step, last);
    plan_step(route, step, problem->matching, visit(problem, x, row->row, 1, 0), visit(problem, last - x, row->row, -1, 0));
}

DEVICE void load_volumes(Sums* sums, const int count, const GLOBAL u8* own_volumes, uint4 offsets) {
    UNROLL for (int axis = 0; axis < count; axis++) load_sums(sums + axis, own_volumes + axis * VOLUME_PIXEL_BYTES, offsets);
}

// A lane reads back only sums that it wrote itself, so the two halves need no fence between them.
DEVICE void walk_half(const Row* row, Paths* paths, LOCAL Route* route, LOCAL Tally* tally, Lanes lanes,
                      const bool outward) {
    const int volumes = outward ? AXES : 1;
    const u32 length = row->problem.slab.padded_width / 2, start = outward ? length : 0;
    const GLOBAL u8* own_codes = lane_codes(row->right_codes, lanes);
    GLOBAL u8* own_volumes = row->volumes + LABELS * SUM_BYTES * lanes.id;
    RightKeys right;
    u32 missing[LABELS];
    UNROLL for (int i = 0; i < LABELS; i++) {
        right.front[i] = right.back[i] = NO_KEY;
        missing[i] = paths->raise[i] == NO_LABEL ? both_halves(NO_SUM) : 0;
    }
    Codes codes[AHEAD];
    Sums earlier[AHEAD][AXES];
    uint4 offsets[AHEAD];
    UNROLL for (int i = 0; i < AHEAD; i++) {
        offsets[i] = route->offsets[start % ROUTE_STEPS + i];
        load_codes(codes + i, own_codes, offsets[i]);
        load_volumes(earlier[i], volumes, own_volumes, offsets[i]);
    }

    NO_UNROLL for (u32 batch = start; batch < start + length; batch += BATCH) {
        if (is_time_to_plan(batch)) plan_steps(route, row, lanes, batch + LANES / 2);
        lanes_barrier();
        prefetch_batch(route, lanes, batch, row->right_codes + (lanes.id & 1 ? 0 : 4 * LABEL_SPAN - 4), row->volumes, volumes);
        NO_UNROLL for (u32 first = batch % ROUTE_STEPS; first < batch % ROUTE_STEPS + BATCH; first += AHEAD) {
            UNROLL for (int i = 0; i < AHEAD; i++) {
                u32 costs[LABELS], added[LABELS], sums[LABELS];
                uint4 next = route->offsets[(first + AHEAD) % ROUTE_STEPS + i];
                matching_costs(costs, route, first + i, lanes, codes + i);
                load_codes(codes + i, own_codes, next);
                advance(paths, added, costs, route->left[first + i].w, lanes);
                if (outward) {
                    UNROLL for (int label = 0; label < LABELS; label++) {
                        u32 sum = PATH_COUNT * costs[label] + added[label];
                        UNROLL for (int axis = 0; axis < AXES; axis++) sum += sums_of_label(earlier[i] + axis, label);
                        sums[label] = sum | missing[label];
                    }
                    tally_step(tally, first % BATCH + i, &right, sums, lanes);
                } else {
                    store_sums(added, earlier[i], true, own_volumes, offsets[i]);
                }
                load_volumes(earlier[i], volumes, own_volumes, next);
                offsets[i] = next;
            }
        }
        if (outward) finish_batch(tally, lanes, &row->problem, row->uniqueness, batch, row->winners, row->right_winners);
    }
    if (outward) finish_row(&right, lanes, row->problem.slab, row->right_winners);
}

KERNEL(sgm_rows) {
    SHARED Route route;
    SHARED Tally tally;
    DECLARE_LANES(lanes);
    DECLARE_SLAB(slab);
    DECLARE_MATCHING(matching);
    Row row = {
        {slab, matching, SOURCE(left), ARRAY(const u32, left_codes), AXES},
        GROUP_X,
        p.uniqueness,
        ARRAY(const u8, right_codes),
        ARRAY(u8, volumes),
        ARRAY(u32, winners) + GROUP_X * slab.padded_width,
        ARRAY(u32, right_winners) + GROUP_X * (slab.padded_width + 2 * LABEL_SPAN),
    };
    Paths paths;
    start_paths(&paths, lanes, matching);
    plan_steps(&route, &row, lanes, 0);
    lanes_barrier();
    walk_half(&row, &paths, &route, &tally, lanes, false);
    walk_half(&row, &paths, &route, &tally, lanes, true);
}
