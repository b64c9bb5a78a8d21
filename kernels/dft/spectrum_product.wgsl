#include "dft/complex.wgsl"

fn direction(a: vec2f) -> vec2f {
    let size = magnitude(a);
    return select(a, a / size, size > 0);
}

fn spectrum_product() {
    let x = GLOBAL_X; let top = THREAD_ROWS * GLOBAL_Y;
    if x >= p.size[0] { return; }
    for (var y = top; y < min(top + THREAD_ROWS, p.size[1]); y++) {
        var a = load_complex<first>(x, y); var b = load_complex<second>(x, y);
        if p.whiten != 0 {
            let u = f32(x); let v = f32(min(y, p.size[1] - y));
            a = direction(a) * exp(-p.falloff[0] * u * u - p.falloff[1] * v * v);
            b = direction(b);
        }
        store_complex<dst>(x, y, times(a, select(b, conjugate(b), p.conjugate != 0)));
    }
}
