#include "prelude/span.wgsl"

fn top_bits() {
    let x = 8 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.row_values || y >= p.height { return; }
    let values = load_span<src, 4>(ROW(src, y) + 2 * x, 2 * (p.row_values - x));
    var levels: array<u32, 2>;
    UNROLL for (var i = 0; i < 8; i++) { set_span_value(levels, i, 1, min(span_value(values, i, 2) >> p.shift, 255)); }
    store_span<dst, 2>(levels, ROW(dst, y) + x, p.row_values - x);
}
