// What all lanes of a line need to know about its steps. Each lane works out one step, 32 at a time,
// so a step itself has no coordinates, borders or divisions to deal with.
#include "prelude/lanes.h"
#include "stereo/sgm.h"

#define LABEL_SPAN (LANES * LABELS)
#define CODE_COPIES (LABELS % 2 ? 1 : LABELS % 4 ? 2 : 4)
#define SUM_BYTES (WIDE ? 2 : 1)
// A lane's share of a pixel in a volume is half a word, or whole words.
#define LANE_BYTES (LABELS * SUM_BYTES <= 2 ? 2 : (LABELS * SUM_BYTES + 3) / 4 * 4)
#define PIXEL_WORDS (LANES * LANE_BYTES / 4)
// The steps from one checkpoint to the next: as many as the registers hold on the way out. Each kernel
// defines STRIDE, the steps that it takes at a time.
#define ROW_STRIDE (LABELS <= 4 ? 4 : 16 / LABELS)
#define COLUMN_STRIDE (LABELS <= 8 ? 4 : 2)
#define ROUTE_STEPS (2 * LANES)
#define CACHE_LINE_WORDS 32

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
    // The word offsets of the front and back pixel's right codes, and then of their volumes.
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

// It has no branch on the depth, so that all loads of a plan are in flight together.
DEVICE i32 left_level(const Problem* problem, i32 x, i32 y) {
    x = clamp(x, 0, (i32)problem->slab.width - 1), y = clamp(y, 0, (i32)problem->slab.height - 1);
    const GLOBAL u8* pixel = ROW(problem->left, y) + problem->matching.value_bytes * x;
    u32 skipped = (u32)(size_t)pixel % 4, word = load_constant((const GLOBAL u32*)(pixel - skipped));
    u32 mask = (1u << (8 * problem->matching.value_bytes)) - 1;
    return level_of(word >> (8 * skipped) & mask, problem->matching.level_shift);
}

DEVICE void prefetch_to_cache(const GLOBAL void* address) {
#if NVIDIA_ARCH
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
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
    visit.codes_offset = (row * CODE_COPIES + copy) * (slab.padded_width + LABEL_SPAN) + x - copy;
    visit.volume_offset = pixel * problem->axes * PIXEL_WORDS;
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

// Where the checkpoint of the horizontal stride that holds column `x` lies, in words.
DEVICE u32 row_checkpoint(const Problem* problem, u32 x, u32 row) {
    Slab slab = problem->slab;
    return (2 * slab.half_rows * slab.padded_width * problem->axes + (row * slab.padded_width + x) / ROW_STRIDE) * PIXEL_WORDS;
}

// A vertical or diagonal line, by its column in the image's top row, or a row of the slab.
typedef struct {
    bool is_row;
    u32 axis, index;
} Line;

// Line number `member` of a group of four. Their columns lie four apart, so that they read the same
// copy of the codes.
DEVICE Line column_line(Slab slab, u32 group, u32 member) {
    u32 groups_per_axis = slab.padded_width / 4, index = group % groups_per_axis;
    Line line = {false, group / groups_per_axis, index / 4 * 16 + index % 4 + 4 * member};
    return line;
}

// The steps of a line's way in, or out, inside the slab.
DEVICE u32 steps_of(Slab slab, Line line) { return line.is_row ? slab.padded_width / 2 : slab.half_rows; }

// Plans the 32 steps from `first`. Those past the end repeat the last one.
DEVICE void plan_steps(LOCAL Route* route, const Problem* problem, Lanes lanes, Line line, const bool outward, u32 first) {
    Slab slab = problem->slab;
    const u32 step = first + lanes.id, steps = steps_of(slab, line);
    const i32 dx = line.is_row ? 1 : line.axis == 2 ? -1 : line.axis, dy = !line.is_row;
    u32 position = min(step, steps - 1) + (outward ? steps : 0);
    Visit visits[2];
    UNROLL for (int back = 0; back < 2; back++) {
        u32 row = line.is_row ? line.index : position, x = position;
        if (!line.is_row) {
            x = line.index + dx * (i32)(image_row(slab, row) % slab.padded_width);
            x = min(x, min(x + slab.padded_width, x - slab.padded_width));
        }
        visits[back] = visit(problem, x, row, back ? -dx : dx, back ? -dy : dy);
        visits[back].volume_offset += line.axis * PIXEL_WORDS;
        if (line.is_row && !outward) visits[back].volume_offset = row_checkpoint(problem, x, row);
        position = 2 * steps - 1 - position;
    }
    plan_step(route, step, problem->matching, visits[0], visits[1]);
}

// Called after each stride or batch. It plans 32 more steps before anything looks that far ahead.
DEVICE void keep_planning(LOCAL Route* route, const Problem* problem, Lanes lanes, Line line, const bool outward, u32 step) {
    if (step % LANES == BATCH) plan_steps(route, problem, lanes, line, outward, step + LANES - BATCH);
    lanes_barrier();
}

// A row's two paths come upon new codes at opposite ends. Neighbouring columns share the work.
DEVICE u32 piece_to_prefetch(Line line, Lanes lanes) {
    return !line.is_row ? CACHE_LINE_WORDS * (line.index / 4 % LABELS) : lanes.id % 2 ? 0 : LABEL_SPAN - 1;
}

// Asks the cache for the batch after the one that starts at `step`: too few lines are in flight to
// hide the latency of memory otherwise. It covers one piece of each pixel's codes, and `count` volumes
// of every `every`th pixel. Lane 4n + i looks after the nth step's offset number i.
DEVICE void prefetch_batch(const LOCAL Route* route, Lanes lanes, u32 step, const GLOBAL u32* codes,
                           const GLOBAL u32* volumes, const int count, const int every) {
    u32 offset = ((const LOCAL u32*)(route->offsets + (step + BATCH) % ROUTE_STEPS))[lanes.id];
    bool is_volume = lanes.id & 2, wants_volume = is_volume && count > 0 && lanes.id / 4 % every == every - 1;
    const GLOBAL u32* start = (is_volume ? volumes : codes) + offset;
    UNROLL for (int word = 0; word == 0 || word < count * PIXEL_WORDS; word += CACHE_LINE_WORDS) {
        if (wants_volume || (!is_volume && word == 0)) prefetch_to_cache(start + word);
    }
}
