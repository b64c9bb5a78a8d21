// Picks winners from the sums of all paths. A key is a sum above its label, so the least key is the
// least sum, and the lowest label among equals.
#include "stereo/sgm_path.h"

#define NO_KEY 0xffffffff
#define NO_SUM 0xffff
#define INVALID_VALUE 0x8000
// The padding spreads the steps over the banks of group memory.
#define SUMS_PITCH (LABEL_SPAN + 4)

// What the lanes leave of each step of a batch, to finish all its pixels together.
typedef struct {
    // The front and back pixel's least key, and the two right pixels' keys that are complete.
    uint4 keys[BATCH];
    u32 sums[BATCH][SUMS_PITCH];
} Tally;

// The least key so far of the right pixel that each label meets. With each step that right pixel moves
// up one label for the front path, and down one for the back path.
typedef struct {
    u32 front[LABELS], back[LABELS];
} RightKeys;

DEVICE void tally_step(LOCAL Tally* tally, u32 step, RightKeys* right, const u32* sums, Lanes lanes) {
    store_local_words(sums, LABELS, tally->sums[step] + LABELS * lanes.id);
    u32 from_below = lanes_get(lanes, right->front[LABELS - 1], lanes.id - 1);
    u32 from_above = lanes_get(lanes, right->back[0], lanes.id + 1) | (lanes.id == LANES - 1 ? NO_KEY : 0);
    u32 moving_up = from_below | (lanes.id == 0 ? NO_KEY : 0), front = NO_KEY, back = NO_KEY;
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 label = LABELS * lanes.id + i, next = right->front[i];
        u32 front_key = 0x10000 * sums[i] + label, back_key = (sums[i] & 0xffff0000) | label;
        right->front[i] = min(moving_up, front_key);
        right->back[i] = min(i + 1 < LABELS ? right->back[i + 1] : from_above, back_key);
        moving_up = next;
        front = min(front, front_key), back = min(back, back_key);
    }
    front = lanes_min(lanes, front), back = lanes_min(lanes, back);
    if (lanes.id == 0) tally->keys[step] = make_uint4(front, back, from_below, right->back[0]);
}

// The least sum of each step's front and back pixel, for the lanes whose number is the step modulo 8.
DEVICE u32 least_sums(const LOCAL Tally* tally, Lanes lanes) {
    const LOCAL u32* part = tally->sums[lanes.id % BATCH] + lanes.id / BATCH * BATCH * LABELS;
    u32 least = NO_KEY;
    UNROLL for (int i = 0; i < BATCH * LABELS; i += 4) {
        u32 sums[4];
        load_local_words(sums, 4, part + i);
        UNROLL for (int j = 0; j < 4; j++) least = halves_min(least, sums[j]);
    }
    least = halves_min(least, lanes_get(lanes, least, lanes.id ^ BATCH));
    return halves_min(least, lanes_get(lanes, least, lanes.id ^ (2 * BATCH)));
}

// In sixteenths. `below` is above `least`, because the winner is the lowest among equals.
DEVICE i32 subpixel_offset(i32 below, i32 least, i32 above) {
    i32 rise = max(below, above) - least;
    return (i32)((u32)(16 * (below - above) + 17 * rise) / (u32)(2 * rise)) - 8;
}

// Writes the winners of the batch whose first front pixel is in column `first`. Of each eight lanes,
// the first do the front pixels, the next the back pixels, and the others the right image's.
DEVICE void finish_batch(LOCAL Tally* tally, Lanes lanes, const Problem* problem, u32 uniqueness, u32 first,
                         GLOBAL u32* winners, GLOBAL u32* right_winners) {
    const u32 step = lanes.id % BATCH, role = lanes.id / BATCH, is_back = role % 2;
    const u32 x = is_back ? problem->slab.padded_width - 1 - first - step : first + step;
    u32 key = ((const LOCAL u32*)(tally->keys + step))[role], label = key & 0xffff, least = key >> 16;
    u32 below = NO_SUM, above = NO_SUM;
    if (role < 2) {
        // Without the winner and its neighbours, the least sum is the closest rival's.
        LOCAL u16* sum = (LOCAL u16*)(tally->sums[step] + label) + is_back;
        sum[0] = NO_SUM;
        if (label > 0) below = sum[-2], sum[-2] = NO_SUM;
        if (label + 1 < LABEL_SPAN) above = sum[2], sum[2] = NO_SUM;
    }
    lanes_barrier();
    u32 rival = half_of(least_sums(tally, lanes), is_back);
    lanes_barrier();
    if (role < 2) {
        i32 value = 16 * (problem->matching.min_disparity + (i32)label);
        if (below != NO_SUM && above != NO_SUM) value += subpixel_offset(below, least, above);
        if (rival != NO_SUM && uniqueness * rival < 100 * least) value = INVALID_VALUE;
        winners[x] = low_halves(value, label);
    } else {
        right_winners[x + LABEL_SPAN - 1] = key;
    }
}

// Writes the keys of the right pixels that were still being met when the paths left the row.
DEVICE void finish_row(const RightKeys* right, Lanes lanes, Slab slab, GLOBAL u32* right_winners) {
    UNROLL for (int i = 0; i < LABELS; i++) {
        u32 label = LABELS * lanes.id + i;
        right_winners[slab.padded_width + 2 * LABEL_SPAN - 2 - label] = right->front[i];
        if (label > 0) right_winners[LABEL_SPAN - 1 - label] = right->back[i];
    }
}
