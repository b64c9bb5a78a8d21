// See dft_untangle.c.
#include "dft/butterfly.wgsl"

fn dft_untangle() {
    let k = GLOBAL_X; let mirror = p.pairs - k; let top = THREAD_ROWS * GLOBAL_Y; let inverse = p.inverse != 0;
    if 2 * k > p.pairs { return; }
    let root = bitcast<vec2f>(roots_pairs[START(roots) / 8 + k]);
    for (var y = top; y < min(top + THREAD_ROWS, p.height); y++) {
        var low = bitcast<vec2f>(src_pairs[ROW(src, y) / 8 + k]);
        var high = bitcast<vec2f>(src_pairs[ROW(src, y) / 8 + select(mirror, 0, k == 0 && !inverse)]);
        if inverse { low.y = select(0, -low.y, k > 0); high.y = select(0, -high.y, k > 0); }
        let both = bitcast<vec4u>(untangle(low, high, root));
        dst_pairs[ROW(dst, y) / 8 + k] = both.xy;
        if k > 0 || !inverse { dst_pairs[ROW(dst, y) / 8 + mirror] = both.zw; }
    }
}
