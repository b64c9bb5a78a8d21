// dft_lines.c explains the method.

#include "dft/butterfly.wgsl"

#define COMPLEX 0
#define FROM_REAL 1
#define TO_REAL 2
#define FILTER 3

#define TILE_POINTS 2048

struct Line { number: u32, part: u32, first_output: u32, phase: u32, first: u32, origin: u32 }

var<workgroup> tile: array<vec2f, TILE_POINTS>;
var<private> line: Line;

#define POINT(B, n) (START(B) / 8 + line.number * p.B##_strides_1 + (n) * p.B##_strides_0)
#define LOAD(B, at) bitcast<vec2f>(B##_pairs[at])
#define TURNS(index) turns_quads[START(turns) / 16 + index]

fn unswizzled(place: u32) -> u32 { return line.origin + ((place & 0xffff) << p.lanes_log); }
fn swizzle(digit: u32) -> u32 { return (digit & p.swizzle) << p.lanes_log; }
fn in_tile(place: u32) -> u32 { return unswizzled(place) ^ swizzle(place >> 16); }
fn store_point(at: u32, value: vec2f) { dst_pairs[at] = bitcast<vec2u>(value * vec2f(p.scale_0, p.scale_1)); }

fn load_points<R>(index: u32, count: u32) {
    let n = line.part + index * p.parts; let gap = count * p.parts;
    let end = select(0, p.src_points, line.number < p.src_lines);
    let at = POINT(src, n); let step = gap * p.src_strides_0;
    // Loads that no branch guards are all in flight at once.
    UNROLL for (var i = 0u; i < R; i++) {
        let inside = n + i * gap < end;
        v[i] = select(vec2f(), LOAD(src, select(0, at + i * step, inside)), inside);
    }
#if MODE != FROM_REAL
    if p.conjugate_src != 0 {
        UNROLL for (var i = 0u; i < R; i++) { v[i] = conjugate(v[i]); }
    }
    if p.has_before != 0 {
        let turn = select(line.phase * (p.parts / p.done), p.parts, p.done == 1);
        let first = select(index * turn, n, p.done == 1);
        UNROLL for (var i = 0u; i < R; i++) {
            v[i] = times(v[i], LOAD(before, START(before) / 8 + min(first + i * count * turn, p.src_points - 1)));
        }
    }
#endif
}

fn store_points<R>(index: u32, count: u32) {
    let n = line.first_output + index * p.done; let gap = count * p.done;
#if MODE != TO_REAL
    if p.has_after != 0 {
        UNROLL for (var i = 0u; i < R; i++) {
            v[i] = times(conjugate(v[i]), LOAD(after, POINT(after, min(n + i * gap, p.dst_points - 1))));
        }
    }
#endif
    let at = POINT(dst, n); let step = gap * p.dst_strides_0;
    UNROLL for (var i = 0u; i < R; i++) {
        if n + i * gap < p.dst_points { store_point(at + i * step, v[i]); }
    }
}

#define TILE_POINT(i) tile[(at + i * stride) ^ mixed ^ ((i << p.lanes_log) & digits)]

fn run_stage<R>(stage: u32, first: bool, last: bool, falling: bool, rising: bool) {
    let count = p.length / R; let stride = ((stage >> 5) & 0x1fff) << p.lanes_log; let start = stage >> 18;
    let digits = select(0, p.swizzle << p.lanes_log, first);
    for (var index = line.first; index < count; index += 1u << p.threads_log) {
        let place = word_at<places>(start + index);
        let at = unswizzled(place); let mixed = swizzle(place >> 16);
        let roots = bitcast<vec4f>(TURNS(start + index));
#if MODE != TO_REAL
        if falling && first { load_points<R>(index, count); } else
#endif
        { UNROLL for (var i = 0u; i < R; i++) { v[i] = TILE_POINT(i); } }
#if MODE != TO_REAL
        if falling { butterfly<R>(); }
#endif
        if !last { twiddle<R>(roots.xy, roots.zw); }
#if MODE == FILTER
        if last {
            UNROLL for (var i = 0u; i < R; i++) { v[i] = times(conjugate(v[i]), LOAD(middle, POINT(middle, index + i * count))); }
        }
#endif
#if MODE == TO_REAL || MODE == FILTER
        if rising { butterfly<R>(); }
#endif
#if MODE != FROM_REAL
        if select(rising && first, last, MODE == COMPLEX) { store_points<R>(index, count); } else
#endif
        { UNROLL for (var i = 0u; i < R; i++) { TILE_POINT(i) = v[i]; } }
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

#define RADIX(R) case R: { run_stage<R>(stage, number == 0, step == 0, falling, rising); }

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
        let number = innermost - abs(step); let stage = p.stages[number];
        let falling = MODE != FILTER || step <= 0; let rising = MODE != FILTER || step >= 0;
        switch stage & 31 { RADIX(1) RADIX(2) RADIX(3) RADIX(4) RADIX(5) RADIX(8) RADIX(15) RADIX(16) default: {} }
    }
#if MODE == FROM_REAL
    group_barrier();
    store_half_spectrum();
#endif
}
