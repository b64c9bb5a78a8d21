// A cell's costs for four labels, summed straight from the images.
#include "belief/matching.h"

// The pixels of a cell.
typedef struct {
    Source left, right;
    u32 x, y, width, height;
} Block;

// Touches only aligned words that hold one of the four bytes.
DEVICE u32 unaligned_word(const GLOBAL u8* from) {
    u32 skipped = (u32)(size_t)from % 4;
    const GLOBAL u32* aligned = (const GLOBAL u32*)(from - skipped);
    return funnel(load_constant(aligned), load_constant(aligned + (skipped != 0)), 8 * skipped);
}

// Four pixels at a time, by min(a, b) = (a + b - |a - b|) / 2.
DEVICE void linear_block_costs(u32* costs, Matching matching, Block block, const i32* starts) {
    const u32 limits = matching.limit * 0x01010101;
    UNROLL for (int i = 0; i < 4; i++) costs[i] = matching.limit * block.width * block.height;
    for (u32 y = block.y; y < block.y + block.height; y++) {
        NO_UNROLL for (u32 x = 0; x < block.width; x += 4) {
            u32 left = unaligned_word(ROW(block.left, y) + block.x + x);
            UNROLL for (int i = 0; i < 4; i++) {
                u32 steps = bytes_difference(left, unaligned_word(ROW(block.right, y) + (starts[i] + x)));
                costs[i] = bytes_dot(steps, 0x01010101, costs[i]) - bytes_distance(steps, limits);
            }
        }
    }
    UNROLL for (int i = 0; i < 4; i++) costs[i] = costs[i] / 2 * matching.factor;
}

DEVICE void block_costs(u32* costs, Matching matching, const int kind, Block block, const u32* labels) {
    i32 starts[4];
    bool in_words = kind == LINEAR && block.width % 4 == 0;
    UNROLL for (int i = 0; i < 4; i++) {
        starts[i] = (i32)block.x - matching.min_disparity - (i32)labels[i];
        in_words &= is_inside(matching, starts[i]) && is_inside(matching, starts[i] + block.width - 1);
        costs[i] = 0;
    }
    if (in_words) {
        linear_block_costs(costs, matching, block, starts);
        return;
    }
    NO_UNROLL for (u32 y = block.y; y < block.y + block.height; y++) {
        NO_UNROLL for (u32 x = 0; x < block.width; x++) {
            u32 left = pixel_at(matching, kind, ROW(block.left, y), block.x + x);
            UNROLL for (int i = 0; i < 4; i++) costs[i] += match_cost(matching, kind, left, ROW(block.right, y), starts[i] + x);
        }
    }
}
