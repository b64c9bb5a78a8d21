#include "dft/complex.wgsl"

fn rolled(index: u32, size: u32, shift: u32) -> u32 {
    let moved = select(index, size - index, p.reversed != 0) + shift;
    return select(moved, moved - size, moved >= size);
}

fn dft_roll() {
    let x = GLOBAL_X; let top = THREAD_ROWS * GLOBAL_Y;
    if x >= p.size[0] { return; }
    let from_x = rolled(x, p.size[0], p.shift[0]);
    // Values that only move stay integers, so that they keep every bit.
    var values: array<vec2u, THREAD_ROWS>;
    UNROLL for (var i = 0u; i < THREAD_ROWS; i++) {
        let from_y = rolled(top + i, p.size[1], p.shift[1]);
        if from_x < p.src_size[0] && from_y < p.src_size[1] {
            let at = ROW(src, from_y) + 4 * p.src_channels * from_x;
            values[i].x = load_u32<src>(at);
            if p.src_channels == 2 { values[i].y = load_u32<src>(at + 4); }
        }
    }
    UNROLL for (var i = 0u; i < THREAD_ROWS; i++) {
        if top + i >= p.size[1] { return; }
        let product = bitcast<vec2u>(bitcast<vec2f>(values[i]) * p.scale);
        let value = (product & vec2(p.scaled_bits)) | (values[i] & vec2(~p.scaled_bits));
        let at = ROW(dst, top + i) + 4 * p.channels * x;
        store_u32<dst>(at, value.x);
        if p.channels == 2 { store_u32<dst>(at + 4, value.y); }
    }
}
