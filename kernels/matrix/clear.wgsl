#include "prelude/span.wgsl"

fn clear() {
    let x = 16 * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.row_bytes || y >= p.height { return; }
    store_span<dst, 4>(array<u32, 4>(), ROW(dst, y) + x, p.row_bytes - x);
}
