// Takes the paths of all axes to the middle. The longest lines start first.
#include "stereo/sgm_path.wgsl"

#define STRIDE ROW_STRIDE
#define AXES p.axes

fn sgm_inward() {
    let row_groups = 2 * HALF_ROWS / GROUP_HEIGHT;
    let group = select(GROUP_X, row_groups + AXES * PADDED_WIDTH / GROUP_HEIGHT - 1 - GROUP_X, 2 * HALF_ROWS > PADDED_WIDTH);
    line = Line(true, 0, GROUP_HEIGHT * group + THREAD_Y);
    if group >= row_groups { line = column_line(group - row_groups); }
    start_paths<column_ends>(!line.is_row && FIRST_ROW > 0);
    plan_steps(false, 0);
    load_codes(0);
    for (var first = 0u; first < step_count(); first += STRIDE) {
        match_codes(first);
        load_codes(first + STRIDE);
        replace_outside_costs(first);
        let at = STEP(first, 0).offsets.zw;
        let checkpoint = additions(paths, penalties[0]);
        paths = arrive(checkpoint, costs[0]);
        if line.is_row || first % COLUMN_STRIDE == 0 { store_sums(to_words(checkpoint), at.x, at.y); }
        UNROLL for (var step = 1; step < STRIDE; step++) { paths = arrive(additions(paths, penalties[step]), costs[step]); }
        keep_planning(false, first);
    }
    if line.is_row { end_paths<row_ends>(); } else { end_paths<column_ends>(); }
}
