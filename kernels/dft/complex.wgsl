fn conjugate(a: vec2f) -> vec2f { return vec2f(a.x, -a.y); }
fn times_minus_i(a: vec2f) -> vec2f { return vec2f(a.y, -a.x); }
fn times(a: vec2f, b: vec2f) -> vec2f { return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// A view's complex values may be aligned to 4 bytes only.
fn load_complex<B>(x: u32, y: u32) -> vec2f {
    let at = ROW(B, y) + 8 * x;
    return vec2f(load_f32<B>(at), load_f32<B>(at + 4));
}

fn store_complex<B>(x: u32, y: u32, value: vec2f) {
    let at = ROW(B, y) + 8 * x;
    store_f32<B>(at, value.x);
    store_f32<B>(at + 4, value.y);
}

// Squares neither part, which could overflow or vanish.
fn magnitude(a: vec2f) -> f32 {
    if !is_finite(a.x) || !is_finite(a.y) { return abs(a.x) + abs(a.y); }
    let large = max(abs(a.x), abs(a.y));
    let factor = select(select(1.0, 0x1p80f, large < 0x1p-40f), 0x1p-80f, large > 0x1p40f);
    return rounded(length(vec2f(rounded(a.x * factor), rounded(a.y * factor)))) / factor;
}

// The rows of one thread in the kernels that work value by value.
#define THREAD_ROWS 4
