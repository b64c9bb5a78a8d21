// What all lanes of a line need to know about its steps. Each lane works out one step, 32 at a time,
// so a step itself has no coordinates, borders or divisions to deal with.
#include "prelude/lanes.h"
#include "stereo/sgm.h"

#define LABEL_SPAN (LANES * LABELS)
#define CODE_COPIES (LABELS < 4 ? LABELS : 4)
#define SUM_BYTES (WIDE ? 2 : 1)
#define VOLUME_PIXEL_BYTES (LABEL_SPAN * SUM_BYTES)
#define ROUTE_STEPS (2 * LANES)

#define OUTSIDE_COST 13
// Makes the padding's sums larger than any pixel's, so it never wins for the right image.
#define PADDING_COST 4095

typedef struct {
    i32 min_disparity, disparities, p1, p2, value_bytes, level_shift;
} Matching;

#define DECLARE_MATCHING(name) \
    Matching name = {p.matching[0], p.matching[1], p.matching[2], p.matching[3], p.matching[4], p.matching[5]}

typedef struct {
    Slab slab;
    Matching matching;
    Source left;
    const GLOBAL u32* left_codes;
    // The volumes of each pixel.
    u32 axes;
} Problem;

// A ring of the coming steps.
typedef struct {
    // The byte offsets of the front and back pixel's right codes, and then of their volumes.
    uint4 offsets[ROUTE_STEPS];
    // Their left codes; their slopes, with the top bit set if `bounds` matters; their P - P1.
    uint4 left[ROUTE_STEPS];
    // 0x8000 less the first label inside the right image, 0x8000 plus the last, and the others' cost.
    uint4 bounds[ROUTE_STEPS];
} Route;

// One path's half of a step.
typedef struct {
    u32 codes_offset, volume_offset, code, penalty;
    i32 first_inside, last_inside, outside_cost;
} Visit;

DEVICE i32 left_level(const Problem* problem, u32 x, u32 y) {
    x = min(x, problem->slab.width - 1), y = min(y, problem->slab.height - 1);
    return level_of(pixel_at(problem->left, problem->matching.value_bytes, x, y), problem->matching.level_shift);
}

// Arrives at column `x` of a slab's row, by a step of (dx, dy).
DEVICE Visit visit(const Problem* problem, u32 x, u32 row, i32 dx, i32 dy) {
    Slab slab = problem->slab;
    Matching matching = problem->matching;
    u32 y = image_row(slab, row), pixel = row * slab.padded_width + x, copy = x % CODE_COPIES;
    i32 rise = left_level(problem, x, y) - left_level(problem, x - dx, y - dy);
    u32 penalty = max((u32)matching.p1, 10u * matching.p2 / (10u + max(rise, -rise)));
    bool continues = max(x, x - dx) < slab.width && max(y, y - dy) < slab.height;
    i32 right_x = (i32)x - matching.min_disparity;

    Visit visit;
    visit.codes_offset = 4 * ((row * CODE_COPIES + copy) * (slab.padded_width + LABEL_SPAN) + x - copy);
    visit.volume_offset = pixel * problem->axes * VOLUME_PIXEL_BYTES;
    visit.code = load_constant(problem->left_codes + pixel);
    visit.penalty = continues ? penalty : 0;
    visit.first_inside = clamp(right_x - (i32)slab.width + 1, 0, LABEL_SPAN);
    visit.last_inside = x < slab.width ? clamp(right_x, -1, LABEL_SPAN) : -1;
    visit.outside_cost = x < slab.width ? OUTSIDE_COST : PADDING_COST;
    return visit;
}

DEVICE void plan_step(LOCAL Route* route, u32 step, Matching matching, Visit front, Visit back) {
    bool leaves_image = max(front.first_inside, back.first_inside) > 0
        || min(front.last_inside, back.last_inside) < matching.disparities - 1;
    u32 slopes = front.code >> 24 | (back.code >> 24) << 16 | (u32)leaves_image << 31;
    u32 penalties = front.penalty + (back.penalty << 16) - both_halves(matching.p1);
    step %= ROUTE_STEPS;
    route->offsets[step] = make_uint4(front.codes_offset, back.codes_offset, front.volume_offset, back.volume_offset);
    route->left[step] = make_uint4(front.code, back.code, slopes, penalties);
    route->bounds[step] = make_uint4(0x80008000 - front.first_inside - 0x10000 * back.first_inside,
                                     0x80008000 + front.last_inside + 0x10000 * back.last_inside,
                                     front.outside_cost + 0x10000 * back.outside_cost, 0);
}

// Whether the batch that starts at `step` is the time to plan the 32 steps from `step + 16`.
DEVICE bool is_time_to_plan(u32 step) { return step % LANES == LANES / 2; }

// Asks the cache for the batch after the one that starts at `step`: too few lines are in flight to
// hide the latency of memory otherwise. It covers `volumes` volumes of each pixel.
DEVICE void prefetch_batch(const LOCAL Route* route, Lanes lanes, u32 step, const GLOBAL u8* codes,
                           const GLOBAL u8* first_volume, const int volumes) {
#if NVIDIA_ARCH
    u32 offset = ((const LOCAL u32*)(route->offsets + (step + BATCH) % ROUTE_STEPS))[lanes.id];
    bool is_volume = lanes.id & 2;
    const GLOBAL u8* start = (is_volume ? first_volume : codes) + offset;
    UNROLL for (int byte = 0; byte == 0 || byte < volumes * VOLUME_PIXEL_BYTES; byte += 128) {
        if (is_volume ? volumes > 0 : byte == 0) asm volatile("prefetch.global.L2 [%0];" ::"l"(start + byte));
    }
#endif
}
