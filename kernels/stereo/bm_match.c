// A group walks down a band of a tile. A thread holds the sums of a run of pixels for a block of 8
// labels in registers, so no cost reaches memory.
//
// With values as signed bytes, Σ(l − r)² = Σl² + Σr² − 2Σlr, and Σl² is the same for every label. A
// thread keeps both other sums for its first pixel, and for each next pixel only how they differ. A
// step down changes such a difference by four products, at the corners of the window: one dot product.
// A byte is negated by flipping its bits. That leaves out a 1, which the sums of squares make up for.
//
// A WIDE window would make the first pixels most of the work. So the threads of a block share out the
// tile's first window, and the differences lead from there to each run.
#include "stereo/disparity.h"

#define BLOCK 8
#define RUN 8
#define THREADS GROUP_WIDTH
#define LEFT_WORDS ((THREADS + 256) / 2)
#define RIGHT_WORDS ((RUN + 1024 + 256) / 2)
// The right image's pixels that a run meets.
#define REACH (RUN + BLOCK - 1)
// The pixels whose difference to the next a thread keeps.
#define DROPS (RUN - 1 + WIDE)

#if NVIDIA_ARCH >= 61
DEVICE u32 signed_dot(u32 a, u32 b, u32 sum) { PTX3("dp4a.s32.s32", a, b, sum); }
#else
DEVICE u32 signed_dot(u32 a, u32 b, u32 sum) {
    UNROLL for (int i = 0; i < 4; i++) sum += (i8)byte_of(a, i) * (i8)byte_of(b, i);
    return sum;
}
#endif

// The first row of a step enters the windows. The second leaves them, or enters too while they fill.
typedef struct {
    u32 first, second;
    // The bytes of a staged word that count, and those that count negatively.
    u32 kept, flipped;
} Step;

DEVICE Step step_down(u32 top, u32 index, u32 radius) {
    Step filling = {top + 2 * index, top + 2 * index + 1, ~0u, 0};
    Step last_row = {top + 2 * radius, top, 0x00ff00ff, 0};
    Step moving = {top + radius + index, top + index - radius - 1, ~0u, 0xff00ff00};
    return index < radius ? filling : index == radius ? last_row : moving;
}

// Both rows' values in column x, and then in the next.
DEVICE u32 two_columns(Source image, Step step, i32 x, i32 width) {
    const GLOBAL u8 *first = ROW(image, step.first), *second = ROW(image, step.second);
    u32 a = clamp(x, 0, width - 1), b = clamp(x + 1, 0, width - 1);
    return ((first[a] + (second[a] << 8) + (first[b] << 16) + ((u32)second[b] << 24)) ^ 0x80808080) & step.kept;
}

// Index `rank` of a block is label 7 − rank, which orders equal costs.
typedef struct {
    u32 products[BLOCK], product_drops[DROPS][BLOCK];
    u32 squares, square_drops[REACH - 1];
} Sums;

DEVICE u32 add_squares(u32 sum, u32 values, u32 flipped, u32 kept) {
    return signed_dot((values ^ flipped) & kept, values, signed_dot(flipped & kept, values, sum));
}

// Takes the window's columns 8 at a time, from `first` on and `stride` apart.
DEVICE void move_first_pixel(Sums* sums, const LOCAL u32* left, const LOCAL u32* right, u32 flipped, i32 window,
                             i32 first, i32 stride) {
    NO_UNROLL for (i32 start = first; start < window; start += stride) {
        u32 l[4], r[8];
        load_local_words(l, 4, left + start / 2);
        load_local_words(r, 8, right + start / 2);
        UNROLL for (int i = 0; i < 4; i++) {
            if (start + 2 * i >= window) break;
            u32 kept = start + 2 * i + 1 == window ? 0xffff : ~0u;
            sums->squares = add_squares(sums->squares, r[i], flipped, kept);
            UNROLL for (int rank = 0; rank < BLOCK; rank++) {
                u32 shifted = rank % 2 ? funnel(r[i + rank / 2], r[i + rank / 2 + 1], 16) : r[i + rank / 2];
                sums->products[rank] = signed_dot(l[i] & kept, shifted, sums->products[rank]);
            }
        }
    }
}

// For each of the first columns, its two values and those of the column a window further.
DEVICE void load_corners(u32* corners, const int words, const LOCAL u32* near, const LOCAL u32* far) {
    u32 a[RUN / 2 + 4], b[RUN / 2 + 4];
    load_local_words(a, words, near);
    load_local_words(b, words, far);
    UNROLL for (int i = 0; i < words; i++) {
        corners[2 * i] = low_halves(a[i], b[i]);
        corners[2 * i + 1] = high_halves(a[i], b[i]);
    }
}

DEVICE void move_other_pixels(Sums* sums, const u32* left, const u32* right, u32 flipped, bool has_window) {
    UNROLL for (int i = 0; i < REACH - 1; i++) {
        sums->square_drops[i] = add_squares(sums->square_drops[i], right[i], low_halves(flipped, ~flipped), ~0u);
    }
    // The squares make up for the far corners' flips from rank 0 on, but a rank meets only those from its own.
    u32 surplus = 0;
    UNROLL for (int rank = 1; rank < BLOCK; rank++) {
        surplus = signed_dot(right[rank - 1], has_window ? 0x01010000 : 0, surplus);
        sums->products[rank] += surplus;
    }
    UNROLL for (int i = 0; i < DROPS; i++) {
        UNROLL for (int rank = 0; rank < BLOCK; rank++) {
            sums->product_drops[i][rank] = signed_dot(left[i], right[i + rank], sums->product_drops[i][rank]);
        }
    }
}

// A thread's part of the costs of the tile's first pixel, and what its run adds to them.
DEVICE void share_costs(const Sums* sums, LOCAL u32* parts, LOCAL u32* rises) {
    u32 part[BLOCK], rise[BLOCK], squares = 0;
    UNROLL for (int i = 0; i < RUN; i++) squares += sums->square_drops[i];
    UNROLL for (int rank = 0; rank < BLOCK; rank++) {
        part[rank] = sums->squares - 2 * sums->products[rank], rise[rank] = -squares;
        UNROLL for (int i = 0; i < DROPS; i++) rise[rank] += 2 * sums->product_drops[i][rank];
    }
    store_local_words(part, BLOCK, parts);
    store_local_words(rise, BLOCK, rises);
}

// Replaces one label's rises with the cost of each run's first pixel.
DEVICE void chain_runs(const LOCAL u32* parts, LOCAL u32* rises, u32 runs) {
    u32 cost = 0;
    _Pragma("unroll 4") for (u32 run = 0; run < runs; run++) cost += parts[BLOCK * run];
    _Pragma("unroll 4") for (u32 run = 0; run < runs; run++) {
        u32 rise = rises[BLOCK * run];
        rises[BLOCK * run] = cost;
        cost += rise;
    }
}

// Each pixel's least cost. Its rank is in the low bits of the key, or if WIDE in a digit of the result.
DEVICE u32 find_least(u32* keys, const Sums* sums, const LOCAL u32* first_costs, u32 first_rank) {
    const u32 scale = WIDE ? 1 : BLOCK;
    u32 squares[REACH], rest[BLOCK], ranks = 0;
    squares[0] = WIDE ? 0 : scale * sums->squares;
    UNROLL for (int i = 1; i < REACH; i++) squares[i] = squares[i - 1] - scale * sums->square_drops[i - 1];
    UNROLL for (int rank = 0; rank < BLOCK; rank++) rest[rank] = rank - 2 * scale * sums->products[rank];
    if (WIDE) load_local_words(rest, BLOCK, first_costs);
    UNROLL for (int i = 0; i < RUN; i++) {
        u32 least = ~0u, best = 0;
        UNROLL for (int rank = 0; rank < BLOCK; rank++) {
            if (i > 0) rest[rank] += 2 * scale * sums->product_drops[i - 1][rank];
            u32 key = squares[i + rank] + rest[rank];
            if (!WIDE) least = min(least, key);
            else if (key < least && rank >= first_rank) least = key, best = rank;
        }
        keys[i] = least;
        ranks |= best << (4 * i);
    }
    return ranks;
}

RESIDENT_KERNEL(bm_match, 4) {
    SHARED ALIGNED(16) u32 left[2][LEFT_WORDS], right[2][RIGHT_WORDS], keys[THREADS * RUN];
    SHARED ALIGNED(16) u32 ranks[THREADS], rises[WIDE ? THREADS * BLOCK : 1];
    const u32 blocks = (p.labels + BLOCK - 1) / BLOCK, block = THREAD_X / p.runs, run = THREAD_X % p.runs;
    const u32 columns = RUN * p.runs, radius = p.window / 2;
    const u32 top = GROUP_Y * p.band_rows, steps = radius + min(p.band_rows, p.area_height - top);
    // The first columns of the tile's windows.
    const i32 left_x = p.first_column + GROUP_X * columns, right_x = left_x - p.min_disparity - (BLOCK * blocks - 1);
    const u32 left_words = (columns + (p.window & ~7u)) / 2, right_words = left_words + BLOCK / 2 * blocks;
    const u32 left_at = RUN / 2 * run, right_at = left_at + BLOCK / 2 * (blocks - 1 - block);
    const u32 first_rank = max((i32)(BLOCK * (block + 1) - p.labels), 0);
    const bool has_window = !WIDE || run == 0;
    const bool has_pixel = THREAD_X < columns && GROUP_X * columns + THREAD_X < p.area_width;

    // In place of Σl² stands its largest value. Labels past the last get the top bit of their keys.
    Sums sums = {{0}, {{0}}, has_window ? 128 * 128 * p.window * p.window : 0, {0}};
    UNROLL for (int rank = 0; rank < BLOCK; rank++) sums.products[rank] = !WIDE && rank < first_rank ? 1 << 27 : 0;
    u32 texture = 0;

    NO_UNROLL for (u32 index = 0; index < steps; index++) {
        const Step step = step_down(top, index, radius);
        if (has_pixel && p.least_texture > 0) {
            u32 second = index == radius ? 0 : ROW_OF(const u32, SOURCE(textures), step.second)[left_x + THREAD_X];
            texture += ROW_OF(const u32, SOURCE(textures), step.first)[left_x + THREAD_X] + (step.flipped ? -second : second);
        }
        NO_UNROLL for (u32 word = THREAD_X; word < right_words; word += THREADS) {
            u32 near = two_columns(SOURCE(right), step, right_x + 2 * word, p.width);
            u32 far = two_columns(SOURCE(right), step, right_x + 2 * word + p.window, p.width);
            // The last threads take the left image, since the first have more to do below.
            u32 left_word = right_words - 1 - word;
            if (left_word < left_words) {
                left[0][left_word] = two_columns(SOURCE(left), step, left_x + 2 * left_word, p.width) ^ step.flipped;
                left[1][left_word] = two_columns(SOURCE(left), step, left_x + 2 * left_word + p.window, p.width) ^ ~step.flipped;
            }
            right[0][word] = near;
            right[1][word] = far;
        }
        group_barrier();

        if (block < blocks) {
            u32 left_corners[RUN], right_corners[RUN + BLOCK];
            if (WIDE) move_first_pixel(&sums, left[0], right[0] + right_at - left_at, step.flipped, p.window, RUN * run, columns);
            else move_first_pixel(&sums, left[0] + left_at, right[0] + right_at, step.flipped, p.window, 0, 8);
            load_corners(left_corners, RUN / 2, left[0] + left_at, left[1] + left_at);
            load_corners(right_corners, (RUN + BLOCK) / 2, right[0] + right_at, right[1] + right_at);
            move_other_pixels(&sums, left_corners, right_corners, step.flipped, has_window);
        }
        if (WIDE && index >= radius) {
            share_costs(&sums, keys + BLOCK * THREAD_X, rises + BLOCK * THREAD_X);
            group_barrier();
            NO_UNROLL for (u32 label = THREAD_X; label < BLOCK * blocks; label += THREADS) {
                u32 at = label / BLOCK * BLOCK * p.runs + label % BLOCK;
                chain_runs(keys + at, rises + at, p.runs);
            }
            group_barrier();
        }
        if (block < blocks && index >= radius) {
            u32 least[RUN], best = find_least(least, &sums, rises + WIDE * BLOCK * THREAD_X, first_rank);
            store_local_words(least, RUN, keys + RUN * THREAD_X);
            if (WIDE) ranks[THREAD_X] = best;
        }
        group_barrier();

        if (has_pixel && index >= radius) {
            // A later block must be cheaper, whatever the ranks.
            u32 least = ~0u, winner = 0;
            _Pragma("unroll 4") for (u32 rival = 0; rival < blocks; rival++) {
                u32 cost = keys[rival * columns + THREAD_X] | (WIDE ? 0 : BLOCK - 1);
                if (cost < least) least = cost, winner = rival;
            }
            u32 at = winner * columns + THREAD_X, rank = (WIDE ? ranks[at / RUN] >> (4 * (at % RUN)) : keys[at]) % BLOCK;
            i32 disparity = p.min_disparity + (i32)(BLOCK * winner + BLOCK - 1 - rank);
            ROW_OF(i16, TARGET(dst), top + index)[left_x + radius + THREAD_X] = texture < p.least_texture ? INVALID : disparity;
        }
    }
}
