#include "dft/complex.wgsl"

fn mirrored(x: u32, y: u32) -> vec2f {
    let mirror_x = select(p.real_width - x, 0, x == 0);
    let mirror_y = select(p.size[1] - y, y, p.rows != 0 || y == 0);
    let value = load_complex<src>(min(x, mirror_x), select(y, mirror_y, x > mirror_x));
    if x != mirror_x { return select(value, conjugate(value), x > mirror_x); }
    // A column that is its own mirror image keeps its symmetric part.
    if y == mirror_y { return vec2f(value.x, 0); }
    return 0.5 * (value + conjugate(load_complex<src>(x, mirror_y)));
}

fn dft_mirror() {
    let x = GLOBAL_X; let top = THREAD_ROWS * GLOBAL_Y;
    if x >= p.size[0] { return; }
    for (var y = top; y < min(top + THREAD_ROWS, p.size[1]); y++) { store_complex<dst>(x, y, mirrored(x, y) * p.scale); }
}
