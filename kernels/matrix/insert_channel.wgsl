#include "prelude/piece.wgsl"

fn insert_channel() {
    let x = PIECE_INDEX; let y = PIECE_ROW;
    if x >= p.width || y >= p.height { return; }
    let value = load_span<src, 2>(ROW(src, y) + x * p.value_bytes, p.value_bytes);
    store_span<dst, 2>(value, ROW(dst, y) + x * p.pixel_bytes, p.value_bytes);
}
