// bm_match.c explains the sums.
#include "stereo/disparity.wgsl"

#define BLOCK 8
#define RUN 8
#define THREADS GROUP_WIDTH
#define LEFT_WORDS ((THREADS + 256) / 2)
#define RIGHT_WORDS ((RUN + 1024 + 256) / 2)
#define REACH (RUN + BLOCK - 1)
#define DROPS (RUN - 1 + WIDE)
// `share_costs` keeps a row for each rank. The odd pitch spreads them over the banks.
#define RANK_PITCH (THREADS + 1)
#define SCALE select(8u, 1u, WIDE == 1)

var<workgroup> left_near: array<u32, LEFT_WORDS>;
var<workgroup> left_far: array<u32, LEFT_WORDS>;
var<workgroup> right_near: array<u32, RIGHT_WORDS>;
var<workgroup> right_far: array<u32, RIGHT_WORDS>;
var<workgroup> keys: array<u32, BLOCK * RANK_PITCH>;
var<workgroup> ranks: array<u32, THREADS>;
var<workgroup> rises: array<u32, BLOCK * RANK_PITCH>;

var<private> products: array<u32, BLOCK>;
var<private> product_drops: array<u32, DROPS * BLOCK>;
var<private> first_squares: u32;
var<private> square_drops: array<u32, REACH - 1>;

struct Step { first: u32, second: u32, kept: u32, flipped: u32 }

fn step_down(top: u32, index: u32, radius: u32) -> Step {
    if index < radius { return Step(top + 2 * index, top + 2 * index + 1, ~0u, 0); }
    if index == radius { return Step(top + 2 * radius, top, 0x00ff00ff, 0); }
    return Step(top + radius + index, top + index - radius - 1, ~0u, 0xff00ff00);
}

fn two_columns<B>(rows: Step, x: i32) -> u32 {
    var word = 0u;
    UNROLL for (var i = 0u; i < 2; i++) {
        let column = u32(clamp(x + i32(i), 0, i32(p.width) - 1));
        word |= (load_u8<B>(ROW(B, rows.first) + column) | (load_u8<B>(ROW(B, rows.second) + column) << 8)) << (16 * i);
    }
    return (word ^ 0x80808080) & rows.kept;
}

fn signed_dot(a: u32, b: u32, sum: u32) -> u32 { return sum + u32(dot4I8Packed(a, b)); }

fn add_squares(sum: u32, values: u32, flipped: u32, kept: u32) -> u32 {
    return signed_dot((values ^ flipped) & kept, values, signed_dot(flipped & kept, values, sum));
}

fn move_first_pixel(left_at: u32, right_at: u32, flipped: u32, first: u32, stride: u32) {
    for (var start = first; start < p.window; start += stride) {
        var r: array<u32, 8>;
        UNROLL for (var i = 0u; i < 8; i++) { r[i] = right_near[right_at + start / 2 + i]; }
        var shifted: array<u32, 7>;
        UNROLL for (var i = 0u; i < 7; i++) { shifted[i] = funnel(r[i], r[i + 1], 16); }
        UNROLL for (var i = 0u; i < 4; i++) {
            if start + 2 * i < p.window {
                let kept = select(~0u, 0xffffu, start + 2 * i + 1 == p.window);
                let l = left_near[left_at + start / 2 + i] & kept;
                first_squares = add_squares(first_squares, r[i], flipped, kept);
                UNROLL for (var rank = 0u; rank < BLOCK; rank++) {
                    products[rank] = signed_dot(l, select(r[i + rank / 2], shifted[i + rank / 2], rank % 2 == 1), products[rank]);
                }
            }
        }
    }
}

fn corners<NEAR, FAR>(at: u32, column: u32) -> u32 {
    let near = NEAR[at + column / 2]; let far = FAR[at + column / 2];
    return select(low_halves(near, far), high_halves(near, far), column % 2 == 1);
}

fn move_other_pixels(left_at: u32, right_at: u32, flipped: u32, has_window: bool) {
    var r: array<u32, REACH>;
    UNROLL for (var i = 0u; i < REACH; i++) { r[i] = corners<right_near, right_far>(right_at, i); }
    UNROLL for (var i = 0u; i < REACH - 1; i++) { square_drops[i] = add_squares(square_drops[i], r[i], low_halves(flipped, ~flipped), ~0u); }
    var surplus = 0u;
    UNROLL for (var rank = 1u; rank < BLOCK; rank++) {
        surplus = signed_dot(r[rank - 1], select(0u, 0x01010000u, has_window), surplus);
        products[rank] += surplus;
    }
    UNROLL for (var i = 0u; i < DROPS; i++) {
        let l = corners<left_near, left_far>(left_at, i);
        UNROLL for (var rank = 0u; rank < BLOCK; rank++) {
            product_drops[BLOCK * i + rank] = signed_dot(l, r[i + rank], product_drops[BLOCK * i + rank]);
        }
    }
}

fn share_costs() {
    var squares = 0u;
    UNROLL for (var i = 0u; i < RUN; i++) { squares += square_drops[i]; }
    UNROLL for (var rank = 0u; rank < BLOCK; rank++) {
        var rise = 0 - squares;
        UNROLL for (var i = 0u; i < DROPS; i++) { rise += 2 * product_drops[BLOCK * i + rank]; }
        keys[RANK_PITCH * rank + THREAD_X] = first_squares - 2 * products[rank];
        rises[RANK_PITCH * rank + THREAD_X] = rise;
    }
}

fn chain_runs(at: u32) {
    var cost = 0u;
    for (var run = 0u; run < p.runs; run++) { cost += keys[at + run]; }
    for (var run = 0u; run < p.runs; run++) {
        let rise = rises[at + run];
        rises[at + run] = cost;
        cost += rise;
    }
}

fn find_least(first_rank: u32) {
    var squares: array<u32, REACH>;
    var rest: array<u32, BLOCK>;
    var digits = 0u;
#if WIDE == 1
    UNROLL for (var rank = 0u; rank < BLOCK; rank++) { rest[rank] = rises[RANK_PITCH * rank + THREAD_X]; }
#else
    squares[0] = SCALE * first_squares;
    UNROLL for (var rank = 0u; rank < BLOCK; rank++) { rest[rank] = rank - 2 * SCALE * products[rank]; }
#endif
    UNROLL for (var i = 1u; i < REACH; i++) { squares[i] = squares[i - 1] - SCALE * square_drops[i - 1]; }
    UNROLL for (var i = 0u; i < RUN; i++) {
        var least = ~0u; var best = 0u;
        UNROLL for (var rank = 0u; rank < BLOCK; rank++) {
            let key = squares[i + rank] + rest[rank];
            rest[rank] += 2 * SCALE * product_drops[BLOCK * min(i, RUN - 2) + rank];
#if WIDE == 1
            let wins = (key < least) & (rank >= first_rank);
            least = select(least, key, wins);
            best = select(best, rank, wins);
#else
            least = min(least, key);
#endif
        }
        keys[RUN * THREAD_X + i] = least;
        digits |= best << (4 * i);
    }
    if WIDE == 1 { ranks[THREAD_X] = digits; }
}

fn cheapest_label(blocks: u32, columns: u32) -> u32 {
    var least = ~0u; var winner = 0u;
    for (var rival = 0u; rival < blocks; rival++) {
        let cost = keys[rival * columns + THREAD_X] | (SCALE - 1);
        winner = select(winner, rival, cost < least);
        least = min(least, cost);
    }
    let at = winner * columns + THREAD_X;
#if WIDE == 1
    let rank = ranks[at / RUN] >> (4 * (at % RUN));
#else
    let rank = keys[at];
#endif
    return BLOCK * winner + BLOCK - 1 - rank % BLOCK;
}

fn bm_match() {
    let blocks = (p.labels + BLOCK - 1) / BLOCK; let block = THREAD_X / p.runs; let run = THREAD_X % p.runs;
    let columns = RUN * p.runs; let radius = p.window / 2;
    let top = GROUP_Y * p.band_rows; let steps = radius + min(p.band_rows, p.area_height - top);
    let left_x = p.first_column + GROUP_X * columns;
    let right_x = i32(left_x) - p.min_disparity - i32(BLOCK * blocks - 1);
    let left_words = (columns + (p.window & ~7u)) / 2; let right_words = left_words + BLOCK / 2 * blocks;
    let left_at = RUN / 2 * run; let right_at = left_at + BLOCK / 2 * (blocks - 1 - block);
    let first_rank = max(BLOCK * (block + 1), p.labels) - p.labels;
    let has_pixel = THREAD_X < columns && GROUP_X * columns + THREAD_X < p.area_width;
    let has_window = WIDE == 0 || run == 0;

    first_squares = select(0, 128 * 128 * p.window * p.window, has_window);
    UNROLL for (var rank = 0u; rank < BLOCK; rank++) { products[rank] = select(0u, 1u << 27, WIDE == 0 && rank < first_rank); }
    var slopes = 0u;

    for (var index = 0u; index < steps; index++) {
        let rows = step_down(top, index, radius);
        if has_pixel && p.least_texture > 0 {
            let at = 4 * (left_x + THREAD_X);
            let second = select(load_u32<textures>(ROW(textures, rows.second) + at), 0u, index == radius);
            slopes += load_u32<textures>(ROW(textures, rows.first) + at) + select(second, 0 - second, rows.flipped != 0);
        }
        for (var word = THREAD_X; word < right_words; word += THREADS) {
            right_near[word] = two_columns<right>(rows, right_x + i32(2 * word));
            right_far[word] = two_columns<right>(rows, right_x + i32(2 * word + p.window));
            let left_word = right_words - 1 - word;
            if left_word < left_words {
                left_near[left_word] = two_columns<left>(rows, i32(left_x + 2 * left_word)) ^ rows.flipped;
                left_far[left_word] = two_columns<left>(rows, i32(left_x + 2 * left_word + p.window)) ^ ~rows.flipped;
            }
        }
        group_barrier();

        if block < blocks {
#if WIDE == 1
            move_first_pixel(0, right_at - left_at, rows.flipped, RUN * run, columns);
#else
            move_first_pixel(left_at, right_at, rows.flipped, 0, 8);
#endif
            move_other_pixels(left_at, right_at, rows.flipped, has_window);
        }
#if WIDE == 1
        if index >= radius {
            share_costs();
            group_barrier();
            for (var label = THREAD_X; label < BLOCK * blocks; label += THREADS) { chain_runs(label % BLOCK * RANK_PITCH + label / BLOCK * p.runs); }
            group_barrier();
        }
#endif
        if block < blocks && index >= radius { find_least(first_rank); }
        group_barrier();

        if has_pixel && index >= radius {
            let disparity = p.min_disparity + i32(cheapest_label(blocks, columns));
            store_i16<dst>(ROW(dst, top + index) + 2 * (left_x + radius + THREAD_X), select(disparity, INVALID, slopes < p.least_texture));
        }
    }
}
