// dft_lines.c explains the method.

#include "dft/butterfly.wgsl"

#define COMPLEX 0
#define FROM_REAL 1
#define TO_REAL 2
#define FILTER 3

#define TILE_POINTS select(2048u, 4096u, LARGE_GROUPS == 1 && HALF_TILE == 0)
#define PRIME_PAIRS 4
#define IDLE 0x10000

struct Line { number: u32, part: u32, first_output: u32, phase: u32, first: u32, origin: u32 }
struct Stage { start: u32, radix: u32, count: u32, stride: u32 }

var<workgroup> tile: array<vec2f, TILE_POINTS>;
var<private> line: Line;
var<private> stage: Stage;

#define POINT(B, n) (START(B) / 8 + line.number * p.B##_strides_1 + (n) * p.B##_strides_0)
#define LOAD(B, at) bitcast<vec2f>(B##_pairs[at])
#define TURNS(index) turns_quads[START(turns) / 16 + index]

fn unswizzled(place: u32) -> u32 { return line.origin + ((place & 0xffff) << p.lanes_log); }
fn swizzle(digit: u32) -> u32 { return (digit & p.swizzle) << p.lanes_log; }
fn in_tile(place: u32) -> u32 { return unswizzled(place) ^ swizzle(place >> 16); }
fn store_point(at: u32, value: vec2f) { dst_pairs[at] = bitcast<vec2u>(value * vec2f(p.scale_0, p.scale_1)); }

// Loads that nothing guards or follows are all in flight at once, so points past the end load the last.
fn load_points<FROM, TO>(index: u32) {
    let at = 8 * POINT(src, line.part + index * p.parts); let step = 8 * stage.count * p.parts * p.src_strides_0;
    let last = select(0, 8 * POINT(src, p.src_points - 1), line.number < p.src_lines && p.src_points > 0);
    UNROLL for (var i = u32(FROM); i < TO; i++) { v[i] = LOAD(src, min(at + i * step, last) / 8); }
}

// Whether point `i` of a butterfly lies in the source, or in the target.
#define IS_IN_SRC(i) (line.number < p.src_lines && line.part + (index + (i) * stage.count) * p.parts < p.src_points)
#define IS_IN_DST(i) (line.first_output + (index + (i) * stage.count) * p.done < p.dst_points)

fn clear_padding<FROM, TO>(index: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { v[i] = select(vec2f(), v[i], IS_IN_SRC(i)); }
}

fn conjugate_points<FROM, TO>(index: u32) {
    UNROLL for (var i = FROM; i < TO; i++) { v[i] = conjugate(v[i]); }
}

fn multiply_before<FROM, TO>(index: u32) {
    let turn = select(line.phase * (p.parts / p.done), p.parts, p.done == 1);
    let first = select(index * turn, line.part + index * p.parts, p.done == 1);
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        v[i] = times(v[i], LOAD(before, START(before) / 8 + min(first + i * stage.count * turn, p.src_points - 1)));
    }
}

fn multiply_middle<FROM, TO>(index: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        v[i] = times(conjugate(v[i]), LOAD(middle, POINT(middle, min(index + i * stage.count, p.length - 1))));
    }
}

fn multiply_after<FROM, TO>(index: u32) {
    let n = line.first_output + index * p.done; let gap = stage.count * p.done;
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        v[i] = times(conjugate(v[i]), LOAD(after, POINT(after, min(n + i * gap, p.dst_points - 1))));
    }
}

fn store_points_up_to<FROM, TO, IS_CUT>(index: u32) {
    let at = 8 * POINT(dst, line.first_output + index * p.done); let step = 8 * stage.count * p.done * p.dst_strides_0;
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        if i < stage.radix && (IS_CUT == 0 || IS_IN_DST(i)) { store_point((at + i * step) / 8, v[i]); }
    }
}

fn store_points<FROM, TO>(index: u32) { store_points_up_to<FROM, TO, 0>(index); }
fn store_some_points<FROM, TO>(index: u32) { store_points_up_to<FROM, TO, 1>(index); }

// Counting bytes saves a shift for each point. In the first stage a point's leading digit is `i`.
#define TILE_POINT(i, digit) tile[(((8 * unswizzled(place) + i * (8 * stage.stride)) ^ (8 * swizzle(digit))) / 8) % TILE_POINTS]

fn load_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { v[i] = TILE_POINT(i, place >> 16); }
}

fn load_first_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { v[i] = TILE_POINT(i, i); }
}

fn store_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { if i < stage.radix { TILE_POINT(i, place >> 16) = v[i]; } }
}

fn store_first_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { if i < stage.radix { TILE_POINT(i, i) = v[i]; } }
}

fn twiddle_points<FROM, TO>(roots: vec4f) { twiddle<FROM, TO>(roots.xy, roots.zw); }

// Values past the radix are worked on too, and never stored.
#define EACH_POINT(work, argument) { work<0, 4>(argument); if stage.radix > 4 { work<4, 8>(argument); } if stage.radix > 8 { work<8, 16>(argument); } }

fn take_in(index: u32, place: u32, first: bool, falling: bool) {
    if !first EACH_POINT(load_tile, place)
#if MODE == TO_REAL || MODE == FILTER
    else if !falling EACH_POINT(load_first_tile, index)
#endif
#if MODE != TO_REAL
    else {
        EACH_POINT(load_points, index)
#if MODE != FROM_REAL
        if p.conjugate_src != 0 EACH_POINT(conjugate_points, index)
        if p.has_before != 0 EACH_POINT(multiply_before, index)
#endif
        if !IS_IN_SRC(stage.radix - 1) EACH_POINT(clear_padding, index)
    }
#endif
}

fn give_out(index: u32, place: u32, first: bool, is_result: bool) {
#if MODE != FROM_REAL
    if is_result {
#if MODE != TO_REAL
        if p.has_after != 0 EACH_POINT(multiply_after, index)
#endif
        if FREE_BRANCHES == 1 && IS_IN_DST(stage.radix - 1) EACH_POINT(store_points, index)
        else EACH_POINT(store_some_points, index)
        return;
    }
#endif
    if MODE != TO_REAL && first EACH_POINT(store_first_tile, index)
    else EACH_POINT(store_tile, place)
}

fn run_stage(radix: u32, first: bool, last: bool, falling: bool, rising: bool) {
    stage.radix = radix;
    stage.count = p.length / radix;
    for (var index = line.first; index < stage.count; index += 1u << p.threads_log) {
        let place = word_at<places>(stage.start + index);
        let roots = bitcast<vec4f>(TURNS(stage.start + index));
        // Otherwise values would count as live from one butterfly to the next.
        v = array<vec2f, 16>();
        take_in(index, place, first, falling);
#if MODE != TO_REAL
        if falling { butterfly(radix); }
#endif
        if !last EACH_POINT(twiddle_points, roots)
#if MODE == FILTER
        if last EACH_POINT(multiply_middle, index)
#endif
#if MODE == TO_REAL || MODE == FILTER
        if rising { butterfly(radix); }
#endif
        give_out(index, place, first, select(rising && first, last, MODE == COMPLEX));
    }
}

#define PRIME_POINT(i) tile[(unswizzled(place) + (i) * stage.stride) ^ swizzle(place >> 16)]

fn twiddle_pair(pair: vec4f, entry: u32) -> vec4f {
    let roots = bitcast<vec4f>(TURNS(entry));
    return vec4f(times(pair.xy, roots.xy), times(pair.zw, roots.zw));
}

fn run_prime_stage(radix: u32) {
    stage.radix = radix;
    stage.count = p.length / radix;
    let threads = stage.radix / (2 * PRIME_PAIRS) + 1; let at_once = (1u << p.threads_log) / threads;
    let own = line.first / at_once;
    for (var first = 0u; first < stage.count; first += at_once) {
        let index = first + line.first - own * at_once; let works = own < threads && index < stage.count;
        var place: u32; var tables: vec4u;
        var even: array<vec2f, PRIME_PAIRS>; var odd = array<vec2f, PRIME_PAIRS>();
        if works {
            place = word_at<places>(stage.start + index);
            tables = TURNS(stage.start + index);
            UNROLL for (var i = 0; i < PRIME_PAIRS; i++) { even[i] = tile[in_tile(place)]; }
            for (var j = 1u; 2 * j < stage.radix; j++) {
                var pair = vec4f(PRIME_POINT(j), PRIME_POINT(stage.radix - j));
#if MODE == TO_REAL
                pair = twiddle_pair(pair, tables.x + j);
#endif
                UNROLL for (var i = 0u; i < PRIME_PAIRS; i += 2) {
                    let roots = bitcast<vec4f>(TURNS(tables.y + PRIME_PAIRS / 2 * ((j - 1) * threads + own) + i / 2));
                    even[i] += (pair.xy + pair.zw) * roots.x; even[i + 1] += (pair.xy + pair.zw) * roots.z;
                    odd[i] += (pair.xy - pair.zw) * roots.y; odd[i + 1] += (pair.xy - pair.zw) * roots.w;
                }
            }
        }
        group_barrier();
        UNROLL for (var i = 0u; i < PRIME_PAIRS; i++) {
            let k = PRIME_PAIRS * own + i;
            if works && 2 * k < stage.radix {
                var pair = vec4f(even[i] - times_minus_i(odd[i]), even[i] + times_minus_i(odd[i]));
#if MODE != TO_REAL
                pair = twiddle_pair(pair, tables.x + k);
#endif
                PRIME_POINT(k) = pair.xy;
                if k > 0 { PRIME_POINT(stage.radix - k) = pair.zw; }
            }
        }
    }
}

fn store_half_spectrum() {
    for (var k = line.first; 2 * k <= p.length; k += 1u << p.threads_log) {
        let pair = TURNS(p.pairs_start + k);
        let both = untangle(tile[in_tile(pair.z)], tile[in_tile(pair.w)], bitcast<vec2f>(pair.xy));
        store_point(POINT(dst, k), both.xy);
        store_point(POINT(dst, p.length - k), both.zw);
    }
}

fn load_half_spectrum() {
    for (var k = line.first; 2 * k <= p.length; k += 1u << p.threads_log) {
        let pair = TURNS(p.pairs_start + k);
        var low = conjugate(LOAD(src, POINT(src, k))); var high = conjugate(LOAD(src, POINT(src, p.length - k)));
        if k == 0 { low.y = 0; high.y = 0; }
        let both = untangle(low, high, bitcast<vec2f>(pair.xy));
        tile[in_tile(pair.z)] = both.xy;
        tile[in_tile(pair.w)] = both.zw;
    }
}

// The driver makes a copy of the stage for each constant radix.
#define STAGE_OF(R) case R: { run_stage(R, number == 0, step == 0, falling, rising); }

fn dft_lines() {
    let lane = THREAD_X & ((1u << p.lanes_log) - 1); let bundle = THREAD_X >> (p.lanes_log + p.threads_log);
    let across = GROUP_X * (u32(GROUP_WIDTH) >> p.threads_log) + (bundle << p.lanes_log) + lane;
    line.number = select(across, GROUP_Y, p.parts_across != 0);
    line.part = select(GROUP_Y, across, p.parts_across != 0);
    line.phase = line.part % p.done;
    line.first_output = (line.part - line.phase) * p.length + line.phase;
    line.first = select(IDLE, (THREAD_X >> p.lanes_log) & ((1u << p.threads_log) - 1), across < p.across);
    line.origin = ((bundle * p.length) << p.lanes_log) + lane;

#if MODE == TO_REAL
    load_half_spectrum();
#endif
    let innermost = i32(p.stage_count) - 1; let end = select(0, innermost, MODE == TO_REAL || MODE == FILTER);
    for (var step = select(-innermost, 0, MODE == TO_REAL); step <= end; step++) {
        group_barrier();
        let number = innermost - abs(step);
        let falling = MODE != TO_REAL && step <= 0; let rising = MODE != FILTER || step >= 0;
        let code = p.stages[number]; let radix = code & 127;
        stage.start = code >> 19;
        stage.stride = ((code >> 7) & 0xfff) << p.lanes_log;
#if PRIMES
        if radix > 16 {
            run_prime_stage(radix);
            continue;
        }
#endif
#if FREE_BRANCHES
        switch radix { STAGE_OF(1) STAGE_OF(2) STAGE_OF(3) STAGE_OF(4) STAGE_OF(5) STAGE_OF(8) STAGE_OF(15) STAGE_OF(16) default: {} }
#if PRIMES
        switch radix { STAGE_OF(7) STAGE_OF(9) STAGE_OF(11) STAGE_OF(13) default: {} }
#endif
#else
        run_stage(radix, number == 0, step == 0, falling, rising);
#endif
    }
#if MODE == FROM_REAL
    group_barrier();
    store_half_spectrum();
#endif
}
