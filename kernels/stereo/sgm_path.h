// One step of a line's two paths, and the sums of additions that they leave in a volume.
#include "prelude/words.h"
#include "stereo/sgm_route.h"

// Above the cost of any label that exists, and still far from overflow.
#define NO_LABEL 0x40004000
#define SUM_WORDS ((LABELS * SUM_BYTES + 3) / 4)

typedef struct {
    u32 costs[LABELS], least;
    // Raises each cost by P1, so that `least + P - P1` is never negative, or else by NO_LABEL.
    u32 raise[LABELS];
    u32 p1;
} Paths;

// The lane's labels of the front pixel and of the back pixel.
typedef struct {
    u32 front[LABELS], back[LABELS];
} Codes;

typedef struct {
    u32 front[SUM_WORDS], back[SUM_WORDS];
} Sums;

DEVICE void find_least(Paths* paths, Lanes lanes) {
    u32 least = paths->costs[0];
    UNROLL for (int i = 1; i < LABELS; i++) least = halves_min(least, paths->costs[i]);
    paths->least = lanes_halves_min(lanes, least);
}

DEVICE void start_paths(Paths* paths, Lanes lanes, Matching matching) {
    paths->p1 = paths->least = both_halves(matching.p1);
    UNROLL for (int i = 0; i < LABELS; i++) {
        paths->raise[i] = LABELS * lanes.id + i < matching.disparities ? paths->p1 : NO_LABEL;
        paths->costs[i] = paths->raise[i];
    }
}

// Where the lane's codes lie, before a step's offset. Higher labels lie further left.
DEVICE const GLOBAL u8* lane_codes(const GLOBAL u8* right_codes, Lanes lanes) {
    return right_codes + 4 * (LABEL_SPAN - LABELS - LABELS * lanes.id);
}

DEVICE void load_codes(Codes* codes, const GLOBAL u8* own_codes, uint4 offsets) {
    load_constant_words(codes->front, LABELS, own_codes + offsets.x);
    load_constant_words(codes->back, LABELS, own_codes + offsets.y);
}

DEVICE void matching_costs(u32* costs, const LOCAL Route* route, u32 step, Lanes lanes, const Codes* codes) {
    uint4 left = route->left[step];
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 front = codes->front[LABELS - 1 - i], back = codes->back[LABELS - 1 - i];
        u32 census = popcount((front ^ left.x) & 0xffffff) + 0x10000 * popcount((back ^ left.y) & 0xffffff);
        u32 slopes = bytes_difference(pick_bytes(front, back, 0x7733), left.z) & 0xff00ff;
        costs[i] = census + halves_min(slopes, 0x70007);
    }
    if ((i32)left.z >= 0) return;
    uint4 bounds = route->bounds[step];
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 label = both_halves(LABELS * lanes.id + i);
        u32 inside = (((bounds.x + label) & (bounds.y - label)) >> 15 & 0x10001) * 0xffff;
        costs[i] = (costs[i] & inside) | (bounds.z & ~inside);
    }
}

// Moves both paths to pixels with these matching costs, and gives what the paths add to them.
DEVICE void advance(Paths* paths, u32* added, const u32* costs, u32 penalties, Lanes lanes) {
    u32 below = lanes_get(lanes, paths->costs[LABELS - 1], lanes.id - 1) | (lanes.id == 0 ? NO_LABEL : 0);
    u32 last = lanes_get(lanes, paths->costs[0], lanes.id + 1) | (lanes.id == LANES - 1 ? NO_LABEL : 0);
    u32 jump_less_p1 = paths->least + penalties;
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 same = paths->costs[i], above = i + 1 < LABELS ? paths->costs[i + 1] : last;
        u32 changed = halves_add(halves_min(halves_min(below, above), jump_less_p1), paths->p1);
        added[i] = halves_min(changed, same) - paths->least;
        paths->costs[i] = added[i] + costs[i] + paths->raise[i];
        below = same;
    }
    find_least(paths, lanes);
}

DEVICE void load_sums(Sums* sums, const GLOBAL u8* own_volume, uint4 offsets) {
    if (LABELS * SUM_BYTES == 2) {
        sums->front[0] = *(const GLOBAL u16*)(own_volume + offsets.z);
        sums->back[0] = *(const GLOBAL u16*)(own_volume + offsets.w);
    } else {
        load_words(sums->front, SUM_WORDS, own_volume + offsets.z);
        load_words(sums->back, SUM_WORDS, own_volume + offsets.w);
    }
}

// Stores `added`, on top of `earlier` if `accumulate` is set. No sum carries into the next.
DEVICE void store_sums(const u32* added, const Sums* earlier, const bool accumulate, GLOBAL u8* own_volume,
                       uint4 offsets) {
    Sums sums;
    UNROLL for (int i = 0; i < SUM_WORDS; i++) {
        u32 low = WIDE ? added[2 * i] : added[4 * i] + 256 * added[4 * i + 1];
        u32 high = WIDE ? added[2 * i + 1] : LABELS == 2 ? 0 : added[4 * i + 2] + 256 * added[4 * i + 3];
        sums.front[i] = low_halves(low, high) + (accumulate ? earlier->front[i] : 0);
        sums.back[i] = high_halves(low, high) + (accumulate ? earlier->back[i] : 0);
    }
    if (LABELS * SUM_BYTES == 2) {
        *(GLOBAL u16*)(own_volume + offsets.z) = sums.front[0];
        *(GLOBAL u16*)(own_volume + offsets.w) = sums.back[0];
    } else {
        store_words(sums.front, SUM_WORDS, own_volume + offsets.z);
        store_words(sums.back, SUM_WORDS, own_volume + offsets.w);
    }
}

// The front and back sum of one of the lane's labels.
DEVICE u32 sums_of_label(const Sums* sums, const int label) {
    const int half_word = label * SUM_BYTES / 2;
    u32 front = sums->front[half_word / 2], back = sums->back[half_word / 2];
    u32 halves = half_word % 2 ? high_halves(front, back) : low_halves(front, back);
    return WIDE ? halves : label % 2 ? pick_bytes(halves, 0, 0x4341) : halves & 0xff00ff;
}
