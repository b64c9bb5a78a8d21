#include "dft/complex.wgsl"

fn dft_window() {
    let x = GLOBAL_X; let top = THREAD_ROWS * GLOBAL_Y;
    if x >= p.size[0] { return; }
    for (var y = top; y < min(top + THREAD_ROWS, p.size[1]); y++) {
        let weight = as_float(word_at<weights>(x)) * as_float(word_at<weights>(p.size[0] + y));
        store_f32<dst>(ROW(dst, y) + 4 * x, load_f32<src>(ROW(src, y) + 4 * x) * weight);
    }
}
