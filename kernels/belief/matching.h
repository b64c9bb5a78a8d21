// What a pixel pays for a label, as `PixelCost` defines it.
#include "prelude/packed.h"

typedef struct {
    i32 width, min_disparity, first_column;
    u32 channels, max_cost, is_linear;
    // The limit and slope of a linear cost, else the cap and weight.
    u32 limit, factor;
} Matching;

#define DECLARE_MATCHING(name) \
    Matching name = {p.matching[0], p.matching[1], p.matching[2], (u32)p.matching[3], \
                     (u32)p.matching[4], (u32)p.matching[5], (u32)p.matching[6], (u32)p.matching[7]}

// The kinds of cost. Callers branch on them outside their loops, and pass a constant.
#define LINEAR 0
#define GREY 1
#define COLOR 2
#define FOR_KIND(matching, call) \
    if ((matching).is_linear) call(LINEAR); \
    else if ((matching).channels == 1) call(GREY); \
    else call(COLOR)

DEVICE u32 pixel_at(Matching matching, const int kind, const GLOBAL u8* row, u32 x) {
    if (kind != COLOR) return load_constant(row + x);
    const GLOBAL u8* pixel = row + x * matching.channels;
    return load_constant(pixel) + (load_constant(pixel + 1) << 8) + (load_constant(pixel + 2) << 16);
}

DEVICE u32 difference_cost(Matching matching, const int kind, u32 left, u32 right) {
    u32 steps = bytes_difference(left, right);
    if (kind == LINEAR) return min(steps, matching.limit) * matching.factor;
    u32 difference = kind == GREY ? 1000 * steps : halves_dot_low(299 + (587 << 16), steps, halves_dot_high(114, steps, 0));
    u32 product = min(difference, matching.limit) * matching.factor, whole = product / 100000;
    return whole + (product - 100000 * whole + whole % 2 > 50000);
}

DEVICE bool is_inside(Matching matching, i32 column) {
    return (u32)(column - matching.first_column) < (u32)(matching.width - matching.first_column);
}

// The cost of matching the pixel `left` with a column of the right image's row.
DEVICE u32 match_cost(Matching matching, const int kind, u32 left, const GLOBAL u8* right_row, i32 column) {
    bool inside = is_inside(matching, column);
    u32 cost = difference_cost(matching, kind, left, pixel_at(matching, kind, right_row, inside ? column : 0));
    return inside ? cost : matching.max_cost;
}
