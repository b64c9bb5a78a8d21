// One stride of a line's two paths. A kernel first turns the codes into costs, then asks for the next
// stride's memory, and only then walks. A thread waits for all its loads at once, so in any other order
// it would wait for the ones that it has just asked for.
#include "stereo/sgm_sums.h"

// Above the cost of any label that exists. With such a cost added, it is still a small half.
#define NO_LABEL 0x40004000

typedef struct {
    u32 costs[LABELS], least;
    // Raises each cost by P1, so that `least + P - P1` is never negative, or else by NO_LABEL.
    u32 raise[LABELS];
    u32 p1;
} Paths;

// The right codes that the lane's labels meet, the highest label's first.
typedef struct {
    u32 front[STRIDE][LABELS], back[STRIDE][LABELS];
} Codes;

typedef struct {
    u32 costs[STRIDE][LABELS], penalties[STRIDE];
    bool leaves_image;
} Stride;

DEVICE void find_least(Paths* paths, Lanes lanes) {
    u32 least = paths->costs[0];
    UNROLL for (int i = 1; i < LABELS; i++) least = small_halves_min(least, paths->costs[i]);
    paths->least = lanes_halves_min(lanes, least);
}

// Where the lane keeps its costs between launches.
DEVICE GLOBAL u32* path_end(const GLOBAL u32* path_ends, Slab slab, Line line, Lanes lanes) {
    return (GLOBAL u32*)path_ends + ((u64)line.axis * slab.padded_width + line.index) * LABEL_SPAN + LABELS * lanes.id;
}

DEVICE void start_paths(Paths* paths, Lanes lanes, Matching matching, bool resume, const GLOBAL u32* end) {
    paths->p1 = both_halves(matching.p1);
    UNROLL for (int i = 0; i < LABELS; i++) {
        paths->costs[i] = paths->raise[i] = LABELS * lanes.id + i < matching.disparities ? paths->p1 : NO_LABEL;
    }
    if (resume) load_words(paths->costs, LABELS, end);
    find_least(paths, lanes);
}

// Where the lane's codes lie, before a step's offset. Higher labels lie further left.
DEVICE const GLOBAL u32* lane_codes(const GLOBAL u32* right_codes, Lanes lanes) {
    return lane_address(right_codes, 4 * (LABEL_SPAN - LABELS - LABELS * lanes.id));
}

DEVICE const LOCAL uint4* offsets_at(const LOCAL Route* route, u32 step) { return route->offsets + step % ROUTE_STEPS; }

DEVICE void load_codes(Codes* codes, const GLOBAL u32* own_codes, const LOCAL uint4* offsets) {
    UNROLL for (int step = 0; step < STRIDE; step++) {
        load_constant_words(codes->front[step], LABELS, own_codes + offsets[step].x);
        load_constant_words(codes->back[step], LABELS, own_codes + offsets[step].y);
    }
}

// The costs as if every label were inside the right image.
DEVICE void match_codes(Stride* stride, const Codes* codes, const LOCAL Route* route, u32 first) {
    u32 flags = 0;
    UNROLL for (int step = 0; step < STRIDE; step++) {
        uint4 left = route->left[first % ROUTE_STEPS + step];
        flags |= left.z;
        stride->penalties[step] = left.w;
        UNROLL for (int i = 0; i < LABELS; i++) {
            u32 front = codes->front[step][LABELS - 1 - i], back = codes->back[step][LABELS - 1 - i];
            u32 census = popcount((front ^ left.x) & 0xffffff) + 0x10000 * popcount((back ^ left.y) & 0xffffff);
            u32 slopes = bytes_difference(pick_bytes(front, back, 0x7733), left.z) & 0xff00ff;
            stride->costs[step][i] = census + small_halves_min(slopes, 0x70007);
        }
    }
    stride->leaves_image = (i32)flags < 0;
}

DEVICE void replace_outside_costs(Stride* stride, const LOCAL Route* route, u32 first, Lanes lanes) {
    if (!stride->leaves_image) return;
    UNROLL for (int step = 0; step < STRIDE; step++) {
        uint4 bounds = route->bounds[first % ROUTE_STEPS + step];
        UNROLL for (int i = 0; i < LABELS; i++) {
            u32 label = both_halves(LABELS * lanes.id + i);
            u32 inside = spread_signs((bounds.x + label) & (bounds.y - label));
            stride->costs[step][i] = (stride->costs[step][i] & inside) | (bounds.z & ~inside);
        }
    }
}

// What both paths add to the costs of their next pixels.
DEVICE void additions(u32* added, const Paths* paths, u32 penalties, Lanes lanes) {
    u32 below = lanes_get(lanes, paths->costs[LABELS - 1], lanes.id - 1) | (lanes.id == 0 ? NO_LABEL : 0);
    u32 last = lanes_get(lanes, paths->costs[0], lanes.id + 1) | (lanes.id == LANES - 1 ? NO_LABEL : 0);
    u32 jump_less_p1 = paths->least + penalties;
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 same = paths->costs[i], above = i + 1 < LABELS ? paths->costs[i + 1] : last;
        u32 changed = halves_add(small_halves_min(small_halves_min(below, above), jump_less_p1), paths->p1);
        added[i] = small_halves_min(changed, same) - paths->least;
        below = same;
    }
}

DEVICE void arrive(Paths* paths, const u32* added, const u32* costs, Lanes lanes) {
    UNROLL for (int i = 0; i < LABELS; i++) paths->costs[i] = added[i] + costs[i] + paths->raise[i];
    find_least(paths, lanes);
}

DEVICE void unpack_sums(u32* added, const Sums* sums) {
    UNROLL for (int i = 0; i < LABELS; i++) added[i] = sums_of_label(sums, i);
}

// Walks a stride outward and adds, for each step, what the paths and the opposite ones add there. The
// opposite ones came in at the stride's last step, where they added `replayed`.
DEVICE void walk_and_replay(u32 (*sums)[LABELS], Paths* paths, u32* replayed, const Stride* stride, Lanes lanes) {
    Paths opposite = *paths;
    UNROLL for (int step = 0; step < STRIDE; step++) {
        const int mirrored = STRIDE - 1 - step;
        u32 added[LABELS];
        UNROLL for (int i = 0; i < LABELS; i++) sums[mirrored][i] += replayed[i];
        if (mirrored > 0) arrive(&opposite, replayed, stride->costs[mirrored], lanes);
        additions(added, paths, stride->penalties[step], lanes);
        UNROLL for (int i = 0; i < LABELS; i++) sums[step][i] += added[i];
        arrive(paths, added, stride->costs[step], lanes);
        if (mirrored > 0) additions(replayed, &opposite, stride->penalties[mirrored], lanes);
    }
}
