// Takes the vertical and diagonal paths out from the middle.
#include "stereo/sgm_path.wgsl"

#define STRIDE COLUMN_STRIDE
#define AXES p.axes

fn load_checkpoint(first: u32) -> Sums {
    let at = STEP(first, STRIDE - 1).offsets.zw;
    return load_sums(at.x, at.y);
}

fn sgm_columns() {
    line = column_line(GROUP_X);
    start_paths<column_ends>(true);
    plan_steps(true, 0);
    load_codes(0);
    var checkpoint = load_checkpoint(0);
    for (var first = 0u; first < HALF_ROWS; first += STRIDE) {
        let replayed = unpack_sums(checkpoint);
        match_codes(first);
        load_codes(first + STRIDE);
        checkpoint = load_checkpoint(first + STRIDE);
        replace_outside_costs(first);
        var sums = array<Words, STRIDE>();
        walk_and_replay(&sums, replayed);
        UNROLL for (var step = 0u; step < STRIDE; step++) {
            let at = STEP(first, step).offsets.zw;
            store_sums(sums[step], at.x, at.y);
        }
        keep_planning(true, first);
    }
    end_paths<column_ends>();
}
