// One stride of a line's two paths.
#include "stereo/sgm_sums.wgsl"
#keep_loads_in_place

// Above the cost of any label that exists, and still far from overflow.
#define NO_LABEL 0x4000

struct Paths { costs: Labels, least: Pair }
struct Codes { front: array<u32, LABELS>, back: array<u32, LABELS> }

var<private> paths: Paths;
// Raises each cost so that `least + P - P1` is a normal f16, or else by NO_LABEL.
var<private> raise: Labels;
// The right codes that the lane's labels meet in the coming stride, the highest label's first.
var<private> codes: array<Codes, STRIDE>;
// The present stride.
var<private> costs: array<Labels, STRIDE>;
var<private> penalties: array<Pair, STRIDE>;
var<private> leaves_image: bool;

fn label_exists(i: u32) -> bool { return LABELS * LANE + i < u32(DISPARITIES); }

fn least_of(labels: Labels) -> Pair {
    var least = labels[0];
    UNROLL for (var i = 1; i < LABELS; i++) { least = pair_min(least, labels[i]); }
    return least;
}

fn paths_with(path_costs: Labels) -> Paths { return Paths(path_costs, lanes_pair_min(least_of(path_costs))); }

// Where the lane keeps its costs between launches.
fn path_end<B>() -> u32 { return START(B) + 4 * ((line.axis * PADDED_WIDTH + line.index) * LABEL_SPAN + LABELS * LANE); }

fn start_paths<B>(resume: bool) {
    UNROLL for (var i = 0u; i < LABELS; i++) { raise[i] = both(select(NO_LABEL, LEAST_NORMAL + P1, label_exists(i))); }
    var start = raise;
    if resume { start = to_labels(load_words<B, LABELS>(path_end<B>())); }
    paths = paths_with(start);
}

fn end_paths<B>() { store_words<B, LABELS>(to_words(paths.costs), path_end<B>()); }

// Higher labels lie further left.
fn load_codes(first: u32) {
    let own = START(right_codes) + 4 * (LABEL_SPAN - LABELS - LABELS * LANE);
    UNROLL for (var step = 0u; step < STRIDE; step++) {
        let at = own + STEP(first, step).offsets.xy;
        codes[step] = Codes(load_words<right_codes, LABELS>(at.x), load_words<right_codes, LABELS>(at.y));
    }
}

// The costs as if every label were inside the right image.
fn match_codes(first: u32) {
    var flags = 0u;
    UNROLL for (var step = 0u; step < STRIDE; step++) {
        let own = STEP(first, step).left;
        flags |= own.z;
        penalties[step] = to_pair(own.w) - both(P1);
        let slopes = to_pair(own.z & 0xff00ff);
        UNROLL for (var i = 0; i < LABELS; i++) {
            let right = vec2(codes[step].front[LABELS - 1 - i], codes[step].back[LABELS - 1 - i]);
            let census = popcount((right ^ own.xy) & vec2(0xffffff00));
            costs[step][i] = pair_of(census.x, census.y) + capped_distance(low_bytes(right.x, right.y), slopes);
        }
    }
    leaves_image = i32(flags) < 0;
}

fn replace_outside_costs(first: u32) {
    if !leaves_image { return; }
    UNROLL for (var step = 0u; step < STRIDE; step++) {
        let bounds = STEP(first, step).bounds;
        UNROLL for (var i = 0u; i < LABELS; i++) {
            let label = both(LABELS * LANE + i);
            costs[step][i] = pair_select(to_pair(bounds.z), costs[step][i], (to_pair(bounds.x) + label) & (to_pair(bounds.y) - label));
        }
    }
}

// What two paths add to the costs of their next pixels.
fn additions(before: Paths, penalties_less_p1: Pair) -> Labels {
    let ends = lanes_neighbours(to_word(before.costs[LABELS - 1]), to_word(before.costs[0]));
    var around: array<Pair, LABELS + 2>;
    around[0] = to_pair(ends.x | select(0, both_halves(NO_LABEL), LANE == 0));
    around[LABELS + 1] = to_pair(ends.y | select(0, both_halves(NO_LABEL), LANE == LANES - 1));
    UNROLL for (var i = 0; i < LABELS; i++) { around[i + 1] = before.costs[i]; }
    let jump_less_p1 = before.least + penalties_less_p1;
    var added: Labels;
    UNROLL for (var i = 0; i < LABELS; i++) {
        let changed = pair_min(pair_min(around[i], around[i + 2]), jump_less_p1) + both(P1);
        added[i] = pair_min(changed, around[i + 1]) - before.least;
    }
    return added;
}

fn raised_sum(added: Labels, pixel_costs: Labels) -> Labels { return sum_of<Labels>(sum_of<Labels>(added, pixel_costs), raise); }
fn arrive(added: Labels, pixel_costs: Labels) -> Paths { return paths_with(raised_sum(added, pixel_costs)); }

// Walks a stride outward and adds, for each step, what the paths and the opposite ones add there. The
// opposite ones came in at the stride's last step, where they added `checkpoint`.
fn walk_and_replay(sums: ptr<function, array<Words, STRIDE>>, checkpoint: Words) {
    var replayed = to_labels(checkpoint);
    UNROLL for (var step = 0; step < STRIDE; step++) {
        let mirrored = STRIDE - 1 - step;
        sums[mirrored] = sum_of<Words>(sums[mirrored], to_words(replayed));
        let added = additions(paths, penalties[step]);
        sums[step] = sum_of<Words>(sums[step], to_words(added));
        if mirrored > 0 {
            let own = raised_sum(added, costs[step]); let opposite = raised_sum(replayed, costs[mirrored]);
            let least = lanes_pairs_min(least_of(own), least_of(opposite));
            paths = Paths(own, least[0]);
            replayed = additions(Paths(opposite, least[1]), penalties[mirrored]);
        } else {
            paths = arrive(added, costs[step]);
        }
    }
}
