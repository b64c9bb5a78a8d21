typedef float2 Complex;

DEVICE Complex plus(Complex a, Complex b) { return make_float2(a.x + b.x, a.y + b.y); }
DEVICE Complex minus(Complex a, Complex b) { return make_float2(a.x - b.x, a.y - b.y); }
DEVICE Complex conjugate(Complex a) { return make_float2(a.x, -a.y); }
DEVICE Complex times_minus_i(Complex a) { return make_float2(a.y, -a.x); }
DEVICE Complex scaled(Complex a, f32 by) { return make_float2(a.x * by, a.y * by); }
DEVICE Complex plus_scaled(Complex a, Complex b, f32 by) { return make_float2(fma(b.x, by, a.x), fma(b.y, by, a.y)); }

DEVICE Complex times(Complex a, Complex b) {
    return make_float2(fma(a.x, b.x, -(a.y * b.y)), fma(a.x, b.y, a.y * b.x));
}

// A view's complex values may be aligned to 4 bytes only.
DEVICE Complex load_complex(Source rows, u32 x, u32 y) {
    const GLOBAL f32* parts = ROW_OF(const f32, rows, y) + 2 * x;
    return make_float2(parts[0], parts[1]);
}

DEVICE void store_complex(Target rows, u32 x, u32 y, Complex value) {
    GLOBAL f32* parts = ROW_OF(f32, rows, y) + 2 * x;
    if ((u64)parts % 8 == 0) {
        *(GLOBAL Complex*)parts = value;
    } else {
        parts[0] = value.x, parts[1] = value.y;
    }
}

// The rows of one thread in the kernels that work value by value.
#define THREAD_ROWS 4
