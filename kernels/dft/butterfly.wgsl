// Forward transforms of the first values of `v`. butterfly.h explains them.

#include "dft/complex.wgsl"

var<private> v: array<vec2f, 16>;

fn small_butterfly<R, S>(i: i32) {
    let a = v[i];
#if R == 2
    v[i] = a + v[i + S]; v[i + S] = a - v[i + S];
#elif R == 3
    let sum = v[i + S] + v[i + 2 * S];
    let even = a - 0.5 * sum; let odd = 0.866025404 * times_minus_i(v[i + S] - v[i + 2 * S]);
    v[i] = a + sum; v[i + S] = even + odd; v[i + 2 * S] = even - odd;
#elif R == 4
    let sum0 = a + v[i + 2 * S]; let sum1 = v[i + S] + v[i + 3 * S];
    let even = a - v[i + 2 * S]; let odd = times_minus_i(v[i + S] - v[i + 3 * S]);
    v[i] = sum0 + sum1; v[i + 2 * S] = sum0 - sum1; v[i + S] = even + odd; v[i + 3 * S] = even - odd;
#elif R == 5
    let sum1 = v[i + S] + v[i + 4 * S]; let gap1 = times_minus_i(v[i + S] - v[i + 4 * S]);
    let sum2 = v[i + 2 * S] + v[i + 3 * S]; let gap2 = times_minus_i(v[i + 2 * S] - v[i + 3 * S]);
    let even1 = a + 0.309016994 * sum1 - 0.809016994 * sum2; let odd1 = 0.951056516 * gap1 + 0.587785252 * gap2;
    let even2 = a - 0.809016994 * sum1 + 0.309016994 * sum2; let odd2 = 0.587785252 * gap1 - 0.951056516 * gap2;
    v[i] = a + (sum1 + sum2);
    v[i + S] = even1 + odd1; v[i + 4 * S] = even1 - odd1; v[i + 2 * S] = even2 + odd2; v[i + 3 * S] = even2 - odd2;
#endif
}

const COSINES = array(
    0.623489802f, -0.222520934f, -0.900968868f,
    0.766044443f, 0.173648178f, -0.500000000f, -0.939692621f,
    0.841253533f, 0.415415013f, -0.142314838f, -0.654860734f, -0.959492974f,
    0.885456026f, 0.568064747f, 0.120536680f, -0.354604887f, -0.748510748f, -0.970941817f,
);
const SINES = array(
    0.781831482f, 0.974927912f, 0.433883739f,
    0.642787610f, 0.984807753f, 0.866025404f, 0.342020143f,
    0.540640817f, 0.909631995f, 0.989821442f, 0.755749574f, 0.281732557f,
    0.464723172f, 0.822983866f, 0.992708874f, 0.935016243f, 0.663122658f, 0.239315664f,
);

fn odd_butterfly<R>() {
    let values = v; let row = R / 2 * (R / 2 - 1) / 2 - 4;
    UNROLL for (var j = 1; j <= R / 2; j++) { v[0] += values[j] + values[R - j]; }
    UNROLL for (var k = 1; k <= R / 2; k++) {
        var even = values[0]; var odd = vec2f();
        UNROLL for (var j = 1; j <= R / 2; j++) {
            let turn = j * k % R; let entry = row + max(min(turn, R - turn), 1);
            even += (values[j] + values[R - j]) * select(COSINES[entry], 1, turn == 0);
            if turn > 0 { odd += times_minus_i(values[j] - values[R - j]) * select(-SINES[entry], SINES[entry], turn <= R / 2); }
        }
        v[k] = even + odd; v[R - k] = even - odd;
    }
}

fn eighth_turn(a: vec2f) -> vec2f { return 0.707106781 * (a + times_minus_i(a)); }

const SIXTEENTH = vec2f(0.923879533, -0.382683432);
const THREE_SIXTEENTHS = vec2f(0.382683432, -0.923879533);

fn butterfly_of<R>() {
#if R <= 5
    small_butterfly<R, 1>(0);
#elif R % 2 == 1 && R < 15
    odd_butterfly<R>();
#elif R == 15
    let values = v;
    UNROLL for (var i = 0; i < 15; i++) { v[i] = values[(i / 5 * 5 + i % 5 * 3) % 15]; }
    UNROLL for (var i = 0; i < 5; i++) { small_butterfly<3, 5>(i); }
    UNROLL for (var i = 0; i < 3; i++) { small_butterfly<5, 1>(5 * i); }
    let grid = v;
    UNROLL for (var i = 0; i < 15; i++) { v[(i / 5 * 10 + i % 5 * 6) % 15] = grid[i]; }
#else
    UNROLL for (var i = 0; i < 4; i++) { small_butterfly<R / 4, 4>(i); }
    v[R / 2 + 1] = eighth_turn(v[R / 2 + 1]);
    v[R / 2 + 2] = times_minus_i(v[R / 2 + 2]);
    v[R / 2 + 3] = times_minus_i(eighth_turn(v[R / 2 + 3]));
#if R == 16
    v[5] = times(v[5], SIXTEENTH); v[6] = eighth_turn(v[6]); v[7] = times(v[7], THREE_SIXTEENTHS);
    v[13] = times(v[13], THREE_SIXTEENTHS); v[14] = times_minus_i(eighth_turn(v[14])); v[15] = times(v[15], -SIXTEENTH);
#endif
    UNROLL for (var i = 0; i < R / 4; i++) { small_butterfly<4, 1>(4 * i); }
    let grid = v;
    UNROLL for (var i = 0; i < R; i++) { v[i / 4 + i % 4 * (R / 4)] = grid[i]; }
#endif
}

#define RADIX(R) case R: { butterfly_of<R>(); }

fn butterfly(radix: u32) {
    switch radix {
        RADIX(2) RADIX(3) RADIX(4) RADIX(5) RADIX(8) RADIX(15) RADIX(16)
#if PRIMES
        RADIX(7) RADIX(9) RADIX(11) RADIX(13)
#endif
        default: {}
    }
}

fn twiddle<FROM, TO>(w: vec2f, w4: vec2f) {
    let w2 = times(w, w); let w8 = times(w4, w4);
    let low = array(w, w, w2, times(w2, w)); let high = array(w4, w4, w8, times(w8, w4));
    UNROLL for (var i = max(FROM, 1); i < TO; i++) {
        v[i] = times(v[i], select(select(times(high[i / 4], low[i % 4]), high[i / 4], i % 4 == 0), low[i % 4], i < 4));
    }
}

fn untangle(low: vec2f, high: vec2f, w: vec2f) -> vec4f {
    let sum = low + conjugate(high); let gap = times_minus_i(times(low - conjugate(high), w));
    return vec4f(sum + gap, conjugate(sum - gap));
}
