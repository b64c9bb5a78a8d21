// A group transforms several lines in its tile, in place, with one stage for each radix of `length`.
// Falling through the stages takes a line in order to its spectrum with the digits of each index
// reversed, and rising through them does the opposite. The outermost stage that a mode runs works
// straight on device memory, and a filter turns round in registers.
//
// A line that is too long for the tile takes several launches, each one step of Stockham's algorithm
// with `length` as its radix. The line then has `parts` interleaved parts, and `done` is the product
// of the earlier launches' lengths.
//
// Transforms are forward; the host gets inverses by conjugating both ends. Points are multiplied by
// `before` as they are loaded. `middle` and `after` multiply the conjugate of a result. Strides count
// complex values, from point to point and from line to line.

#include "dft/butterfly.h"

#define COMPLEX 0
#define FROM_REAL 1
#define TO_REAL 2
#define FILTER 3

#define TILE_POINTS (4096 >> HALF_TILE)
#define PAIRS_AT_ONCE 4
#define PRIME_PAIRS 4
// The first butterfly of a thread that has no line.
#define IDLE 0x10000

// A stage's word holds its radix, the distance between a butterfly's points, and where its tables start.
#define STAGE_RADIX(stage) ((stage) & 127)
#define STAGE_STRIDE(stage) TILE_BYTES((stage) >> 7 & 0xfff)
#define STAGE_START(stage) ((stage) >> 19)

// In place, a thread overwrites points that others have loaded. OpenCL orders that only if asked.
#ifdef __OPENCL_VERSION__
#define stage_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#else
#define stage_barrier() group_barrier()
#endif

// A thread stays with one part of one line.
typedef struct {
    u32 number, part;
    // Where the part's output starts, and its place among the `done` outputs of the earlier launches.
    u32 first_output, phase;
    // The first butterfly that is this thread's.
    u32 first;
    // The byte of the tile that holds point 0.
    u32 origin;
} Line;

typedef struct {
    const GLOBAL Complex *src, *before, *middle, *after;
    const GLOBAL uint4* turns;
    const GLOBAL u32* places;
    GLOBAL Complex* dst;
    LOCAL u8* tile;
} Memory;

#define TILE_AT(byte) (*(LOCAL Complex*)(m.tile + (byte)))
#define TILE_BYTES(points) ((points) << (p.lanes_log + 3))

// A place is an index, with its leading digit in the upper half. Neighbouring threads differ in that
// digit, so it is mixed into the low bits to spread them over the banks.
#define PLACE_BYTE(place) (line.origin + TILE_BYTES((place) & 0xffff))
#define SWIZZLE(digit) TILE_BYTES((digit) & p.swizzle)
#define TILE_PLACE(place) TILE_AT(PLACE_BYTE(place) ^ SWIZZLE((place) >> 16))

#define POINT(name, n) (m.name + (line.number * p.name##_strides[1] + (n) * p.name##_strides[0]))

DEVICE Complex complex_of(u32 x, u32 y) { return make_float2(as_float(x), as_float(y)); }
DEVICE void twiddle_pair(Complex* low, Complex* high, uint4 roots) {
    *low = times(*low, complex_of(roots.x, roots.y)), *high = times(*high, complex_of(roots.z, roots.w));
}
DEVICE Complex finished(const Params p, Complex a) { return make_float2(a.x * p.scale[0], a.y * p.scale[1]); }

// Points past the source's end are 0.
DEVICE void load_points(const Params p, Memory m, Line line, Complex* v, const int radix, u32 index, u32 count) {
    u32 n = line.part + index * p.parts, gap = count * p.parts, step = gap * p.src_strides[0];
    i32 left = line.number < p.src_lines ? p.src_points - n : 0;
    const GLOBAL Complex* from = POINT(src, n);
    UNROLL for (int i = 0; i < radix; i++) {
        v[i] = make_float2(0.0f, 0.0f);
        if ((i32)(i * gap) < left) v[i] = MODE == FROM_REAL ? load_streaming(from + (u64)i * step) : from[(u64)i * step];
    }
    if (MODE == FROM_REAL) return;
    if (p.conjugate_src) {
        UNROLL for (int i = 0; i < radix; i++) v[i] = conjugate(v[i]);
    }
    if (p.has_before) {
        // The first launch has a factor for each point, and later ones have the line's roots of unity.
        u32 turn = p.done == 1 ? p.parts : line.phase * (p.parts / p.done);
        const GLOBAL Complex* factors = m.before + (p.done == 1 ? n : index * turn);
        UNROLL for (int i = 0; i < radix; i++) {
            if ((i32)(i * gap) < left) v[i] = times(v[i], load_constant(factors + i * count * turn));
        }
    }
}

// Points past the target's end are dropped.
DEVICE void store_points(const Params p, Memory m, Line line, Complex* v, const int radix, u32 index, u32 count) {
    u32 n = line.first_output + index * p.done, gap = count * p.done, step = gap * p.dst_strides[0];
    i32 left = p.dst_points - n;
    if (MODE != TO_REAL && p.has_after) {
        UNROLL for (int i = 0; i < radix; i++) {
            if ((i32)(i * gap) < left) v[i] = times(conjugate(v[i]), load_constant(POINT(after, n + i * gap)));
        }
    }
    GLOBAL Complex* to = POINT(dst, n);
    UNROLL for (int i = 0; i < radix; i++) {
        if ((i32)(i * gap) >= left) continue;
        if (MODE == TO_REAL) store_streaming(to + (u64)i * step, finished(p, v[i]));
        else to[(u64)i * step] = finished(p, v[i]);
    }
}

DEVICE void run_stage(const Params p, Memory m, Line line, const int radix, u32 stage, bool first, bool last, bool falling, bool rising) {
    u32 count = p.length / radix, stride = STAGE_STRIDE(stage), start = STAGE_START(stage);
    u32 digits = first ? TILE_BYTES(p.swizzle) : 0;
    NO_UNROLL for (u32 index = line.first; index < count; index += 1 << p.threads_log) {
        u32 place = first ? index : load_constant(m.places + start + index);
        u32 byte = PLACE_BYTE(place), swizzle = SWIZZLE(place >> 16);
        uint4 turns = make_uint4(0, 0, 0, 0);
        if (!last) turns = load_constant(m.turns + start + index);
        Complex v[MAX_RADIX];
#define TILE_POINT(i) TILE_AT((byte + i * stride) ^ swizzle ^ (TILE_BYTES(i) & digits))
        if (falling && first) {
            load_points(p, m, line, v, radix, index, count);
        } else {
            UNROLL for (int i = 0; i < radix; i++) v[i] = TILE_POINT(i);
        }
        if (falling) butterfly(v, radix);
        if (!last) {
            twiddle(v, radix, complex_of(turns.x, turns.y), complex_of(turns.z, turns.w));
        } else if (MODE == FILTER) {
            const GLOBAL Complex* factors = POINT(middle, index);
            u32 step = count * p.middle_strides[0];
            UNROLL for (int i = 0; i < radix; i++) v[i] = times(conjugate(v[i]), load_constant(factors + (u64)i * step));
        }
        if (rising) butterfly(v, radix);
        if (MODE == COMPLEX ? last : rising && first) {
            store_points(p, m, line, v, radix, index, count);
        } else {
            UNROLL for (int i = 0; i < radix; i++) TILE_POINT(i) = v[i];
        }
    }
}

// A prime over 13 is summed as in `odd_butterfly`, but by several threads a butterfly. Such a stage is
// never the first or the last.
DEVICE void run_prime_stage(const Params p, Memory m, Line line, u32 stage) {
    u32 radix = STAGE_RADIX(stage), stride = STAGE_STRIDE(stage), count = radix > MAX_RADIX ? p.length / radix : 0;
    u32 threads = radix / (2 * PRIME_PAIRS) + 1, at_once = (1 << p.threads_log) / threads;
    NO_UNROLL for (u32 first = 0; first < count; first += at_once) {
        u32 own = line.first / at_once, index = first + line.first - own * at_once, byte = 0, swizzle = 0;
        bool works = own < threads && index < count;
        const GLOBAL uint4* twiddles = m.turns;
        Complex even[PRIME_PAIRS], odd[PRIME_PAIRS];
#define PRIME_POINT(i) TILE_AT((byte + (i) * stride) ^ swizzle)
        if (works) {
            u32 place = load_constant(m.places + STAGE_START(stage) + index);
            uint4 tables = load_constant(m.turns + STAGE_START(stage) + index);
            const GLOBAL uint4* matrix = m.turns + tables.y + PRIME_PAIRS / 2 * own;
            byte = PLACE_BYTE(place), swizzle = SWIZZLE(place >> 16), twiddles += tables.x;
            UNROLL for (int i = 0; i < PRIME_PAIRS; i++) even[i] = PRIME_POINT(0), odd[i] = make_float2(0.0f, 0.0f);
            _Pragma("unroll 2") for (u32 j = 1; 2 * j < radix; j++, matrix += PRIME_PAIRS / 2 * threads) {
                Complex low = PRIME_POINT(j), high = PRIME_POINT(radix - j);
                if (MODE == TO_REAL) twiddle_pair(&low, &high, load_constant(twiddles + j));
                UNROLL for (int i = 0; i < PRIME_PAIRS; i++) {
                    uint4 roots = load_constant(matrix + i / 2);
                    even[i] = plus_scaled(even[i], plus(low, high), as_float(i % 2 ? roots.z : roots.x));
                    odd[i] = plus_scaled(odd[i], minus(low, high), as_float(i % 2 ? roots.w : roots.y));
                }
            }
        }
        group_barrier();
        UNROLL for (int i = 0; i < PRIME_PAIRS; i++) {
            u32 k = PRIME_PAIRS * own + i;
            if (!works || 2 * k > radix) continue;
            Complex low = minus(even[i], times_minus_i(odd[i])), high = plus(even[i], times_minus_i(odd[i]));
            if (MODE != TO_REAL) twiddle_pair(&low, &high, load_constant(twiddles + k));
            PRIME_POINT(k) = low;
            if (k > 0) PRIME_POINT(radix - k) = high;
        }
    }
}

// For real lines, `turns` goes on with a root of unity and two places for each k up to length / 2.
DEVICE void store_half_spectrum(const Params p, Memory m, Line line) {
    _Pragma("unroll 2") for (u32 k = line.first; 2 * k <= p.length; k += 1 << p.threads_log) {
        uint4 pair = load_constant(m.turns + p.pairs_start + k);
        Complex low = TILE_PLACE(pair.z), high = TILE_PLACE(pair.w);
        untangle(&low, &high, complex_of(pair.x, pair.y));
        *POINT(dst, k) = finished(p, low), *POINT(dst, p.length - k) = finished(p, high);
    }
}

DEVICE void load_half_spectrum(const Params p, Memory m, Line line) {
    NO_UNROLL for (u32 first = line.first; 2 * first <= p.length; first += PAIRS_AT_ONCE << p.threads_log) {
        Complex low[PAIRS_AT_ONCE], high[PAIRS_AT_ONCE];
        uint4 pairs[PAIRS_AT_ONCE];
        UNROLL for (int i = 0; i < PAIRS_AT_ONCE; i++) {
            u32 k = min(first + (i << p.threads_log), p.length / 2);
            low[i] = conjugate(*POINT(src, k)), high[i] = conjugate(*POINT(src, p.length - k));
            pairs[i] = load_constant(m.turns + p.pairs_start + k);
        }
        if (first == 0) low[0].y = 0.0f, high[0].y = 0.0f;
        UNROLL for (int i = 0; i < PAIRS_AT_ONCE; i++) {
            if (2 * (first + (i << p.threads_log)) > p.length) continue;
            untangle(low + i, high + i, complex_of(pairs[i].x, pairs[i].y));
            TILE_PLACE(pairs[i].z) = low[i], TILE_PLACE(pairs[i].w) = high[i];
        }
    }
}

RESIDENT_KERNEL(dft_lines, 4 - PRIMES) {
    SHARED Complex tile[TILE_POINTS];
    Memory m = {
        ARRAY(const Complex, src), ARRAY(const Complex, before), ARRAY(const Complex, middle), ARRAY(const Complex, after),
        ARRAY(const uint4, turns), ARRAY(const u32, places), ARRAY(Complex, dst), (LOCAL u8*)tile,
    };
    // Threads count through adjacent lines, then through a line's butterflies, then through further lines.
    u32 lane = THREAD_X & ((1 << p.lanes_log) - 1), bundle = THREAD_X >> (p.lanes_log + p.threads_log);
    u32 across = GROUP_X * (GROUP_WIDTH >> p.threads_log) + (bundle << p.lanes_log) + lane;
    Line line;
    line.number = p.parts_across ? GROUP_Y : across;
    line.part = p.parts_across ? across : GROUP_Y;
    line.phase = p.done == 1 ? 0 : line.part % p.done;
    line.first_output = (line.part - line.phase) * p.length + line.phase;
    line.first = across < p.across ? THREAD_X >> p.lanes_log & ((1 << p.threads_log) - 1) : IDLE;
    line.origin = TILE_BYTES(bundle * p.length) + 8 * lane;

    if (MODE == TO_REAL) load_half_spectrum(p, m, line);
    i32 innermost = p.stage_count - 1, end = MODE == TO_REAL || MODE == FILTER ? innermost : 0;
    NO_UNROLL for (i32 step = MODE == TO_REAL ? 0 : -innermost; step <= end; step++) {
        stage_barrier();
        u32 number = innermost - max(step, -step), stage = p.stages[number];
        bool falling = MODE == FILTER ? step <= 0 : MODE != TO_REAL, rising = MODE == FILTER ? step >= 0 : MODE == TO_REAL;
#define RADIX(radix) case radix: run_stage(p, m, line, radix, stage, number == 0, step == 0, falling, rising); break;
        switch (STAGE_RADIX(stage)) { RADIX(1) RADIX(2) RADIX(3) RADIX(4) RADIX(5) RADIX(8) RADIX(15) RADIX(16) }
#if PRIMES
        switch (STAGE_RADIX(stage)) { RADIX(7) RADIX(9) RADIX(11) RADIX(13) }
        run_prime_stage(p, m, line, stage);
#endif
    }
    if (MODE == FROM_REAL) {
        stage_barrier();
        store_half_spectrum(p, m, line);
    }
}
