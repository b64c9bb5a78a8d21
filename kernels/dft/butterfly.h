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

// Radices 8, 15 and 16 are grids of small ones. 3 and 5 share no factor, so 15 needs no turns.
DEVICE void butterfly(Complex* v, const int radix) {
    if (radix <= 5) {
        small_butterfly(v, radix, 1);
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
