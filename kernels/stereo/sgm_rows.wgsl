// Takes the horizontal paths out from the middle, and picks the winners.
#include "stereo/sgm_winner.wgsl"

#define STRIDE ROW_STRIDE
#define PATH_COUNT (2 * AXES + 2)
#define MIDDLE (PADDED_WIDTH / 2)

// What the coming stride needs from the volumes.
var<private> checkpoint: Sums;
var<private> columns: array<Sums, STRIDE * AXES>;

fn load_operands(first: u32) {
    load_codes(first);
    checkpoint = load_sums(row_checkpoint(MIDDLE + first), row_checkpoint(MIDDLE - 1 - first));
    let at = STEP(first, 0).offsets.zw;
    UNROLL for (var i = 0u; i < STRIDE * AXES; i++) {
        columns[i] = load_sums(at.x + i * PIXEL_BYTES, at.y + (i % AXES - i / AXES * AXES) * PIXEL_BYTES);
    }
}

fn sgm_rows() {
    line = Line(true, 0, GROUP_X);
    start_paths<row_ends>(true);
    start_tally();
    plan_steps(true, 0);
    load_operands(0);
    for (var first = 0u; first < MIDDLE; first += STRIDE) {
        let replayed = unpack_sums(checkpoint);
        var sums = array<Words, STRIDE>();
        UNROLL for (var i = 0; i < STRIDE * AXES; i++) { sums[i / AXES] = sum_of<Words>(sums[i / AXES], unpack_sums(columns[i])); }
        match_codes(first);
        load_operands(min(first + STRIDE, MIDDLE - STRIDE));
        replace_outside_costs(first);
        UNROLL for (var i = 0; i < STRIDE * LABELS; i++) { sums[i / LABELS][i % LABELS] += PATH_COUNT * to_word(costs[i / LABELS][i % LABELS]); }
        walk_and_replay(&sums, replayed);
        UNROLL for (var step = 0u; step < STRIDE; step++) {
            UNROLL for (var i = 0u; i < LABELS; i++) { sums[step][i] |= select(NO_KEY, 0, label_exists(i)); }
            tally_step(first % TALLY_STEPS + step, sums[step]);
        }
        keep_planning(true, first);
        if (first + STRIDE) % TALLY_STEPS == 0 { finish_batch(MIDDLE + first + STRIDE - TALLY_STEPS); }
    }
    finish_row();
}
