// dft_lines.c explains the method.

#include "dft/butterfly.wgsl"

#define COMPLEX 0
#define FROM_REAL 1
#define TO_REAL 2
#define FILTER 3

#define TILE_POINTS 2048

struct Line { number: u32, part: u32, first_output: u32, phase: u32, first: u32, origin: u32 }
struct Stage { radix: u32, count: u32, stride: u32, digits: u32 }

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

fn load_points<FROM, TO>(index: u32) {
    let n = line.part + index * p.parts; let gap = stage.count * p.parts;
    let end = select(0, p.src_points, line.number < p.src_lines);
    let at = POINT(src, n); let step = gap * p.src_strides_0;
    // Loads that no branch guards are all in flight at once.
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        let inside = n + i * gap < end;
        v[i] = select(vec2f(), LOAD(src, select(0, at + i * step, inside)), inside);
    }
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

fn store_points<FROM, TO>(index: u32) {
    let n = line.first_output + index * p.done; let gap = stage.count * p.done;
    let at = POINT(dst, n); let step = gap * p.dst_strides_0; let end = min(p.dst_points, n + stage.radix * gap);
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        if n + i * gap < end { store_point(at + i * step, v[i]); }
    }
}

#define TILE_INDEX(i) ((unswizzled(place) + i * stage.stride) ^ swizzle(place >> 16) ^ ((i << p.lanes_log) & stage.digits))

fn load_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) { v[i] = tile[TILE_INDEX(i) % TILE_POINTS]; }
}

fn store_tile<FROM, TO>(place: u32) {
    UNROLL for (var i = u32(FROM); i < TO; i++) {
        if i < stage.radix { tile[TILE_INDEX(i)] = v[i]; }
    }
}

fn twiddle_points<FROM, TO>(roots: vec4f) { twiddle<FROM, TO>(roots.xy, roots.zw); }

// Unlike in C, all radices share the code around the butterflies, because software adapters run every
// branch. Values past the radix are worked on too, and never stored.
#define EACH_POINT(work, argument) { work<0, 4>(argument); if stage.radix > 4 { work<4, 8>(argument); } if stage.radix > 8 { work<8, 16>(argument); } }

fn run_stage(code: u32, first: bool, last: bool, falling: bool, rising: bool) {
    let start = code >> 18;
    stage.radix = code & 31;
    stage.count = p.length / stage.radix;
    stage.stride = ((code >> 5) & 0x1fff) << p.lanes_log;
    stage.digits = select(0, p.swizzle << p.lanes_log, first);
    for (var index = line.first; index < stage.count; index += 1u << p.threads_log) {
        let place = word_at<places>(start + index);
        let roots = bitcast<vec4f>(TURNS(start + index));
        // Otherwise values would count as live from one butterfly to the next.
        v = array<vec2f, 16>();
#if MODE == TO_REAL
        EACH_POINT(load_tile, place)
#else
        if falling && first {
            EACH_POINT(load_points, index)
#if MODE != FROM_REAL
            if p.conjugate_src != 0 EACH_POINT(conjugate_points, index)
            if p.has_before != 0 EACH_POINT(multiply_before, index)
#endif
        } else EACH_POINT(load_tile, place)
        if falling { butterfly(stage.radix); }
#endif
        if !last EACH_POINT(twiddle_points, roots)
#if MODE == FILTER
        if last EACH_POINT(multiply_middle, index)
#endif
#if MODE == TO_REAL || MODE == FILTER
        if rising { butterfly(stage.radix); }
#endif
#if MODE == FROM_REAL
        EACH_POINT(store_tile, place)
#else
        if select(rising && first, last, MODE == COMPLEX) {
#if MODE != TO_REAL
            if p.has_after != 0 EACH_POINT(multiply_after, index)
#endif
            EACH_POINT(store_points, index)
        } else EACH_POINT(store_tile, place)
#endif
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

fn dft_lines() {
    let lane = THREAD_X & ((1u << p.lanes_log) - 1); let bundle = THREAD_X >> (p.lanes_log + p.threads_log);
    let across = GROUP_X * (u32(GROUP_WIDTH) >> p.threads_log) + (bundle << p.lanes_log) + lane;
    line.number = select(across, GROUP_Y, p.parts_across != 0);
    line.part = select(GROUP_Y, across, p.parts_across != 0);
    line.phase = line.part % p.done;
    line.first_output = (line.part - line.phase) * p.length + line.phase;
    line.first = select(p.length, (THREAD_X >> p.lanes_log) & ((1u << p.threads_log) - 1), across < p.across);
    line.origin = ((bundle * p.length) << p.lanes_log) + lane;

#if MODE == TO_REAL
    load_half_spectrum();
#endif
    let innermost = i32(p.stage_count) - 1; let end = select(0, innermost, MODE == TO_REAL || MODE == FILTER);
    for (var step = select(-innermost, 0, MODE == TO_REAL); step <= end; step++) {
        group_barrier();
        let number = innermost - abs(step);
        let falling = MODE != FILTER || step <= 0; let rising = MODE != FILTER || step >= 0;
        run_stage(p.stages[number], number == 0, step == 0, falling, rising);
    }
#if MODE == FROM_REAL
    group_barrier();
    store_half_spectrum();
#endif
}
