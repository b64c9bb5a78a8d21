// Picks winners from the sums of all paths. A key is a sum above its label.
#include "stereo/sgm_path.wgsl"

#define NO_KEY 0xffffffffu
#define NO_SUM 0xffffu
#define INVALID_VALUE 0x8000
// A batch, or half of one if no more fits in group memory.
#define TALLY_STEPS (BATCH / ((LABELS + 7) / 8))
// Group memory is accessed in vectors of this many sums. The padding spreads the steps over its banks.
#define CHUNK CODE_COPIES
#define CHUNKS_PITCH (LABEL_SPAN / CHUNK + 1)

#if CHUNK == 4
alias Chunk = vec4u;
#elif CHUNK == 2
alias Chunk = vec2u;
#else
alias Chunk = array<u32, 1>;
#endif

// For each step: each lane's least key of the front and back pixel, and the two right pixels' keys that
// are complete.
var<workgroup> tally_keys: array<array<vec2u, LANES + 1>, TALLY_STEPS>;
var<workgroup> tally_sums: array<Chunk, TALLY_STEPS * CHUNKS_PITCH>;

#define TALLY_SUM(step, label) tally_sums[(step) * CHUNKS_PITCH + (label) / CHUNK][(label) % CHUNK]

// The least key so far of the right pixel that each label meets.
var<private> right_front: array<u32, LABELS>;
var<private> right_back: array<u32, LABELS>;

fn start_tally() {
    UNROLL for (var i = 0; i < LABELS; i++) { right_front[i] = NO_KEY; right_back[i] = NO_KEY; }
}

fn tally_step(step: u32, sums: Words) {
    UNROLL for (var i = 0u; i < LABELS; i += CHUNK) {
        var chunk: Chunk;
        UNROLL for (var j = 0u; j < CHUNK; j++) { chunk[j] = sums[i + j]; }
        tally_sums[step * CHUNKS_PITCH + LABELS / CHUNK * LANE + i / CHUNK] = chunk;
    }
    let ends = lanes_neighbours(right_front[LABELS - 1], right_back[0]);
    let from_above = ends.y | select(0, NO_KEY, LANE == LANES - 1);
    var moving_up = ends.x | select(0, NO_KEY, LANE == 0);
    var front = NO_KEY; var back = NO_KEY;
    UNROLL for (var i = 0u; i < LABELS; i++) {
        let label = LABELS * LANE + i; let next = right_front[i];
        let front_key = 0x10000 * sums[i] + label; let back_key = (sums[i] & 0xffff0000) | label;
        right_front[i] = min(moving_up, front_key);
        right_back[i] = min(select(from_above, right_back[min(i + 1, LABELS - 1)], i + 1 < LABELS), back_key);
        moving_up = next;
        front = min(front, front_key); back = min(back, back_key);
    }
    tally_keys[step][LANE] = vec2(front, back);
    if LANE == 0 { tally_keys[step][LANES] = vec2(ends.x, right_back[0]); }
}

// The least key of each step's front and back pixel, for the lanes whose number is the step modulo
// TALLY_STEPS. Finding it here takes far fewer exchanges than at each step.
fn least_keys() -> vec2u {
    var least = vec2(NO_KEY);
    UNROLL for (var i = 0u; i < TALLY_STEPS; i++) { least = min(least, tally_keys[LANE % TALLY_STEPS][LANE - LANE % TALLY_STEPS + i]); }
    UNROLL for (var i = 0u; i < countTrailingZeros(LANES / TALLY_STEPS); i++) {
        least = min(least, lanes_get_two(least, LANE ^ (u32(TALLY_STEPS) << i)));
    }
    return least;
}

// Likewise the least sums.
fn least_sums() -> u32 {
    let part = LANE % TALLY_STEPS * CHUNKS_PITCH + LANE / TALLY_STEPS * (TALLY_STEPS * LABELS / CHUNK);
    var front = NO_KEY; var back = NO_KEY;
    UNROLL for (var i = 0u; i < TALLY_STEPS * LABELS / CHUNK; i++) {
        let chunk = tally_sums[part + i];
        UNROLL for (var j = 0; j < CHUNK; j++) { front = min(front, chunk[j] << 16); back = min(back, chunk[j]); }
    }
    var least = high_halves(front, back);
    UNROLL for (var i = 0u; i < countTrailingZeros(LANES / TALLY_STEPS); i++) {
        least = halves_min(least, lanes_get(least, LANE ^ (u32(TALLY_STEPS) << i)));
    }
    return least;
}

// Gives one half of a sum, and leaves NO_SUM in its place.
fn take_sum(step: u32, label: u32, half: u32) -> u32 {
    if label >= LABEL_SPAN { return NO_SUM; }
    let sums = TALLY_SUM(step, label);
    TALLY_SUM(step, label) = sums | (NO_SUM << (16 * half));
    return half_of(sums, half);
}

// In sixteenths. `below` is above `least`, because the winner is the lowest among equals.
fn subpixel_offset(below: u32, least: u32, above: u32) -> u32 {
    let rise = max(below, above) - least;
    return (16 * (below - above) + 17 * rise) / (2 * rise) - 8;
}

fn set_right_winner(index: u32, key: u32) {
    set_word_at<right_winners>(line.index * (PADDED_WIDTH + 2 * LABEL_SPAN) + index, key);
}

// Writes the winners of the steps whose first front pixel is in column `first`. Each step has a lane for
// its front pixel, one for its back pixel, and two for the right image's.
fn finish_batch(first: u32) {
    let step = LANE % TALLY_STEPS; let role = LANE / TALLY_STEPS; let is_back = role % 2;
    let x = select(first + step, PADDED_WIDTH - 1 - first - step, is_back == 1);
    lanes_barrier();
    let keys = select(tally_keys[step][LANES], least_keys(), role < 2);
    let key = select(keys.x, keys.y, is_back == 1); let label = key & 0xffff; let least = key >> 16;
    var below: u32; var above: u32;
    // Without the winner and its neighbours, the least sum is the closest rival's. The two pixels of a
    // step share their words, so they take turns.
    UNROLL for (var turn = 0u; turn < 2; turn++) {
        if role == turn {
            below = take_sum(step, label - 1, turn);
            take_sum(step, label, turn);
            above = take_sum(step, label + 1, turn);
        }
        lanes_barrier();
    }
    let rival = half_of(least_sums(), is_back);
    lanes_barrier();
    if role < 2 {
        var value = 16 * (u32(MIN_DISPARITY) + label);
        if below != NO_SUM && above != NO_SUM { value += subpixel_offset(below, least, above); }
        if rival != NO_SUM && p.uniqueness * rival < 100 * least { value = INVALID_VALUE; }
        set_word_at<winners>(line.index * PADDED_WIDTH + x, low_halves(value, label));
    } else if role < 4 {
        set_right_winner(x + LABEL_SPAN - 1, key);
    }
}

// Writes the keys of the right pixels that were still being met when the paths left the row.
fn finish_row() {
    UNROLL for (var i = 0u; i < LABELS; i++) {
        let label = LABELS * LANE + i;
        set_right_winner(PADDED_WIDTH + 2 * LABEL_SPAN - 2 - label, right_front[i]);
        if label > 0 { set_right_winner(LABEL_SPAN - 1 - label, right_back[i]); }
    }
}
