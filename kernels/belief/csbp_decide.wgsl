#include "belief/csbp.wgsl"

fn csbp_decide() {
    let level = Level(p.size[0], p.quads);
    let x = GLOBAL_X; let y = p.first_row + GROUP_Y;
    if !is_inner(vec2i(i32(x), i32(y)), p.size[0], p.size[1]) { return; }
    let row = BAND_ROW(cells, 0, y);
    var least = UNREACHED;
    var label = 0u;
    for (var quad = 0u; quad < p.quads; quad++) {
        let labels = load_quad<cells>(row, level, LABELS, x, quad);
        let beliefs = load_quad<cells>(row, level, COSTS, x, quad) + sum_received<cells>(row, level, x, quad);
        UNROLL for (var i = 0; i < QUAD; i++) {
            if beliefs[i] < least { least = beliefs[i]; label = labels[i]; }
        }
    }
    write_disparity<dst>(x, y, p.size[0], p.size[1], p.min_disparity + i32(label));
}
