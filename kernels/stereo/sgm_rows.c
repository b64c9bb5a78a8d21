// Takes the horizontal paths out from the middle, and picks the winners.
#define STRIDE ROW_STRIDE
#include "stereo/sgm_winner.h"

#define PATH_COUNT (2 * AXES + 2)

typedef struct {
    Codes codes;
    Sums checkpoint, columns[STRIDE][AXES];
} Operands;

// `checkpoints` is where the row's first one lies.
DEVICE void load_operands(Operands* operands, const LOCAL Route* route, u32 first, u32 middle,
                          const GLOBAL u32* own_codes, const GLOBAL u32* own_volumes, u32 checkpoints) {
    const uint4 at = *offsets_at(route, first);
    load_codes(&operands->codes, own_codes, offsets_at(route, first));
    load_sums(&operands->checkpoint, own_volumes + (checkpoints + (middle + first) / STRIDE * PIXEL_WORDS),
              own_volumes + (checkpoints + (middle - 1 - first) / STRIDE * PIXEL_WORDS));
    UNROLL for (int step = 0; step < STRIDE; step++) {
        UNROLL for (int axis = 0; axis < AXES; axis++) {
            load_sums(&operands->columns[step][axis], own_volumes + at.z + (axis + step * AXES) * PIXEL_WORDS,
                      own_volumes + at.w + (axis - step * AXES) * PIXEL_WORDS);
        }
    }
}

// The checkpoints of the batch from `first`, if there is one: the front pixels' in the even lanes.
DEVICE void prefetch_checkpoints(const GLOBAL u32* checkpoints, u32 first, u32 middle, Lanes lanes) {
    u32 x = lanes.id % 2 ? middle - BATCH - first : middle + first, word = lanes.id / 2 * CACHE_LINE_WORDS;
    if (first < middle && word < BATCH / STRIDE * PIXEL_WORDS) prefetch_to_cache(checkpoints + x / STRIDE * PIXEL_WORDS + word);
}

RESIDENT_KERNEL(sgm_rows, LABELS <= 8 ? 12 : 8) {
    SHARED Route route;
    SHARED Tally tally;
    DECLARE_LANES(lanes);
    DECLARE_SLAB(slab);
    DECLARE_MATCHING(matching);
    Problem problem = {slab, matching, SOURCE(left), ARRAY(const u32, left_codes), AXES};
    const Line line = {true, 0, GROUP_X};
    const u32 middle = slab.padded_width / 2, checkpoints = row_checkpoint(&problem, 0, line.index);
    const GLOBAL u32* right_codes = ARRAY(const u32, right_codes);
    const GLOBAL u32* volumes = ARRAY(const u32, volumes);
    const GLOBAL u32* own_codes = lane_codes(right_codes, lanes);
    const GLOBAL u32* own_volumes = lane_volumes(volumes, lanes);
    GLOBAL u32* winners = ARRAY(u32, winners) + line.index * slab.padded_width;
    GLOBAL u32* right_winners = ARRAY(u32, right_winners) + line.index * (slab.padded_width + 2 * LABEL_SPAN);

    Paths paths;
    RightKeys right;
    Operands operands;
    u32 missing[LABELS];
    start_paths(&paths, lanes, matching, true, path_end(ARRAY(const u32, row_ends), slab, line, lanes));
    UNROLL for (int i = 0; i < LABELS; i++) {
        right.front[i] = right.back[i] = NO_KEY;
        missing[i] = paths.raise[i] == NO_LABEL ? both_halves(NO_SUM) : 0;
    }
    plan_steps(&route, &problem, lanes, line, true, 0);
    lanes_barrier();
    load_operands(&operands, &route, 0, middle, own_codes, own_volumes, checkpoints);
    NO_UNROLL for (u32 batch = 0; batch < middle; batch += BATCH) {
        prefetch_batch(&route, lanes, batch, right_codes + piece_to_prefetch(line, lanes), volumes, AXES, 1);
        prefetch_checkpoints(volumes + checkpoints, batch + BATCH, middle, lanes);
        NO_UNROLL for (u32 first = batch; first < batch + BATCH; first += STRIDE) {
            Stride stride;
            u32 replayed[LABELS], sums[STRIDE][LABELS] = {{0}};
            unpack_sums(replayed, &operands.checkpoint);
            UNROLL for (int i = 0; i < STRIDE * LABELS * AXES; i++) {
                const int step = i / (LABELS * AXES), label = i % LABELS;
                sums[step][label] += sums_of_label(&operands.columns[step][i / LABELS % AXES], label);
            }
            match_codes(&stride, &operands.codes, &route, first);
            load_operands(&operands, &route, min(first + STRIDE, middle - STRIDE), middle, own_codes, own_volumes, checkpoints);
            replace_outside_costs(&stride, &route, first, lanes);
            walk_and_replay(sums, &paths, replayed, &stride, lanes);
            UNROLL for (int step = 0; step < STRIDE; step++) {
                UNROLL for (int i = 0; i < LABELS; i++) sums[step][i] = (PATH_COUNT * stride.costs[step][i] + sums[step][i]) | missing[i];
                tally_step(&tally, first % BATCH + step, &right, sums[step], lanes);
            }
        }
        keep_planning(&route, &problem, lanes, line, true, batch);
        finish_batch(&tally, lanes, &problem, p.uniqueness, middle + batch, winners, right_winners);
    }
    finish_row(&right, lanes, slab, right_winners);
}
