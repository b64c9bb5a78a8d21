#include "prelude/span.wgsl"

fn copy_rows() {
    let x = 16 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.row_bytes || y >= p.height { return; }
    let words = load_span<src, 4>(ROW(src, y) + x, p.row_bytes - x);
    store_span<dst, 4>(words, ROW(dst, y) + x, p.row_bytes - x);
}
