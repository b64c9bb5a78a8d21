#include "dft/complex.wgsl"

const PI = 3.14159265359;

// The size of a value below 2^-64, times 2^149. Arithmetic may take a subnormal for 0.
fn lifted(bits: u32) -> f32 { return select(as_float(bits + (149u << 23)), f32(bits), bits < 1u << 23); }

// WGSL's own atan2 may be off by 4096 units in the last place, and is undefined on the axes.
fn angle(a: vec2f) -> f32 {
    if is_nan(a.x) || is_nan(a.y) { return a.x + a.y; }
    let across = as_uint(a.x) & 0x7fffffff; let up = as_uint(a.y) & 0x7fffffff;
    let low = min(across, up); let high = max(across, up); let is_tiny = high < 63u << 23;
    let small = select(as_float(low), lifted(low), is_tiny); let large = select(as_float(high), lifted(high), is_tiny);
    let shrink = select(1.0, 0.25, large > 1);
    let slope = select(select(rounded(small * shrink) / rounded(large * shrink), 1, small == large), 0, small == 0);
    // Halving the angle twice leaves so little that five terms of the series do.
    let half = slope / (1 + sqrt(1 + slope * slope)); let t = half / (1 + sqrt(1 + half * half)); let s = t * t;
    var turn = 4 * t * (1 - s * (1.0 / 3 - s * (1.0 / 5 - s * (1.0 / 7 - s / 9))));
    if up > across { turn = PI / 2 - turn; }
    if (as_uint(a.x) >> 31) != 0 { turn = PI - turn; }
    return as_float(as_uint(turn) | (as_uint(a.y) & 0x80000000));
}

fn spectrum_polar() {
    let x = GLOBAL_X; let top = THREAD_ROWS * GLOBAL_Y;
    if x >= p.size[0] { return; }
    for (var y = top; y < min(top + THREAD_ROWS, p.size[1]); y++) {
        let a = load_complex<src>(x, y); let at = ROW(dst, y) + 4 * x;
        if p.phase != 0 { store_f32<dst>(at, angle(a)); } else { store_f32<dst>(at, magnitude(a)); }
    }
}
