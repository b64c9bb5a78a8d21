// Forward transforms of a few values in registers. Every `int` argument must be a constant.

#include "dft/complex.h"

#define MAX_RADIX 16

// Transforms the 1 to 5 values v[0], v[s], v[2 s] and so on.
DEVICE void small_butterfly(Complex* v, const int radix, const int s) {
    Complex a = v[0];
    if (radix == 2) {
        v[0] = plus(a, v[s]), v[s] = minus(a, v[s]);
    } else if (radix == 3) {
        Complex sum = plus(v[s], v[2 * s]), odd = times_minus_i(minus(v[s], v[2 * s]));
        Complex even = plus_scaled(a, sum, -0.5f);
        v[0] = plus(a, sum);
        v[s] = plus_scaled(even, odd, 0.866025404f), v[2 * s] = plus_scaled(even, odd, -0.866025404f);
    } else if (radix == 4) {
        Complex sum0 = plus(a, v[2 * s]), sum1 = plus(v[s], v[3 * s]);
        Complex even = minus(a, v[2 * s]), odd = times_minus_i(minus(v[s], v[3 * s]));
        v[0] = plus(sum0, sum1), v[2 * s] = minus(sum0, sum1);
        v[s] = plus(even, odd), v[3 * s] = minus(even, odd);
    } else if (radix == 5) {
        const f32 cos1 = 0.309016994f, cos2 = -0.809016994f, sin1 = 0.951056516f, sin2 = 0.587785252f;
        Complex sum1 = plus(v[s], v[4 * s]), gap1 = times_minus_i(minus(v[s], v[4 * s]));
        Complex sum2 = plus(v[2 * s], v[3 * s]), gap2 = times_minus_i(minus(v[2 * s], v[3 * s]));
        Complex even1 = plus_scaled(plus_scaled(a, sum1, cos1), sum2, cos2);
        Complex even2 = plus_scaled(plus_scaled(a, sum1, cos2), sum2, cos1);
        Complex odd1 = plus_scaled(scaled(gap1, sin1), gap2, sin2);
        Complex odd2 = plus_scaled(scaled(gap1, sin2), gap2, -sin1);
        v[0] = plus(a, plus(sum1, sum2));
        v[s] = plus(even1, odd1), v[4 * s] = minus(even1, odd1);
        v[2 * s] = plus(even2, odd2), v[3 * s] = minus(even2, odd2);
    }
}

// Turns a value clockwise by fewer than 12 sixteenths of a circle.
DEVICE Complex turned(Complex a, const int sixteenths) {
    if (sixteenths % 4 == 1) a = times(a, make_float2(0.923879533f, -0.382683432f));
    if (sixteenths % 4 == 2) a = scaled(plus(a, times_minus_i(a)), 0.707106781f);
    if (sixteenths % 4 == 3) a = times(a, make_float2(0.382683432f, -0.923879533f));
    return sixteenths >= 8 ? make_float2(-a.x, -a.y) : sixteenths >= 4 ? times_minus_i(a) : a;
}

// Radices 7, 9, 11 and 13, from the definition. Inputs j and radix - j meet conjugate factors, and so do
// outputs k and radix - k.
DEVICE void odd_butterfly(Complex* v, const int radix) {
    // Of each radix's angles below half a turn.
    const f32 cosines[] = {
        0.623489802f, -0.222520934f, -0.900968868f,
        0.766044443f, 0.173648178f, -0.500000000f, -0.939692621f,
        0.841253533f, 0.415415013f, -0.142314838f, -0.654860734f, -0.959492974f,
        0.885456026f, 0.568064747f, 0.120536680f, -0.354604887f, -0.748510748f, -0.970941817f,
    };
    const f32 sines[] = {
        0.781831482f, 0.974927912f, 0.433883739f,
        0.642787610f, 0.984807753f, 0.866025404f, 0.342020143f,
        0.540640817f, 0.909631995f, 0.989821442f, 0.755749574f, 0.281732557f,
        0.464723172f, 0.822983866f, 0.992708874f, 0.935016243f, 0.663122658f, 0.239315664f,
    };
    const int pairs = radix / 2, row = pairs * (pairs - 1) / 2 - 4;
    Complex first = v[0], sums[MAX_RADIX / 2], gaps[MAX_RADIX / 2];
    UNROLL for (int j = 1; j <= pairs; j++) {
        sums[j] = plus(v[j], v[radix - j]), gaps[j] = times_minus_i(minus(v[j], v[radix - j]));
        v[0] = plus(v[0], sums[j]);
    }
    UNROLL for (int k = 1; k <= pairs; k++) {
        Complex even = first, odd = make_float2(0.0f, 0.0f);
        UNROLL for (int j = 1; j <= pairs; j++) {
            const int turn = j * k % radix, angle = turn <= pairs ? turn : radix - turn;
            even = plus_scaled(even, sums[j], turn ? cosines[row + angle] : 1.0f);
            if (turn) odd = plus_scaled(odd, gaps[j], turn == angle ? sines[row + angle] : -sines[row + angle]);
        }
        v[k] = plus(even, odd), v[radix - k] = minus(even, odd);
    }
}

// Radices 8, 15 and 16 are grids of small ones. 3 and 5 share no factor, so 15 needs no turns.
DEVICE void butterfly(Complex* v, const int radix) {
    if (radix <= 5) {
        small_butterfly(v, radix, 1);
        return;
    }
    if (radix % 2 && radix < 15) {
        odd_butterfly(v, radix);
        return;
    }
    const int columns = radix == 15 ? 5 : 4, rows = radix / columns;
    Complex grid[MAX_RADIX];
    UNROLL for (int i = 0; i < radix; i++) grid[i] = v[radix == 15 ? (i / 5 * 5 + i % 5 * 3) % 15 : i];
    UNROLL for (int i = 0; i < columns; i++) small_butterfly(grid + i, rows, columns);
    if (radix != 15) {
        UNROLL for (int i = 0; i < radix; i++) grid[i] = turned(grid[i], i / 4 * (i % 4) * 16 / radix);
    }
    UNROLL for (int i = 0; i < rows; i++) small_butterfly(grid + i * columns, columns, 1);
    UNROLL for (int i = 0; i < radix; i++) v[radix == 15 ? (i / 5 * 10 + i % 5 * 6) % 15 : i / 4 + i % 4 * rows] = grid[i];
}

// Multiplies v[i] by w^i. Starting from both w and w^4 keeps the powers' rounding errors small.
DEVICE void twiddle(Complex* v, const int radix, Complex w, Complex w4) {
    Complex powers[MAX_RADIX];
    UNROLL for (int i = 1; i < radix; i++) {
        const int low = i % 4 == 0 ? 4 : i < 4 ? 1 : i % 4;
        powers[i] = i == 1 ? w : i == 4 ? w4 : times(powers[i - low], powers[low]);
        v[i] = times(v[i], powers[i]);
    }
}

// Turns entries k and n - k of the spectrum of n pairs of real values into twice those of the values'
// own spectrum. On conjugates it does the reverse. `w` is the 2n-th root of unity to the power k.
DEVICE void untangle(Complex* low, Complex* high, Complex w) {
    Complex sum = plus(*low, conjugate(*high)), gap = times_minus_i(times(minus(*low, conjugate(*high)), w));
    *low = plus(sum, gap), *high = conjugate(minus(sum, gap));
}
