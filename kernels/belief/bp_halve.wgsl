#include "belief/bp.wgsl"

fn add_children<B>(sums: ptr<function, Part>, row: u32, x: u32, part: u32) {
    for (var child = 2 * x; child < min(2 * x + 2, p.child_size[0]); child++) {
        let values = load_costs<B>(row, place_of(child, p.child_size[0]), part, p.child_bytes);
        UNROLL for (var i = 0; i < PART; i++) { (*sums)[i] += values[i]; }
    }
}

fn bp_halve() {
    let x = GLOBAL_X / p.parts; let part = GLOBAL_X % p.parts; let y = p.first_row + GROUP_Y;
    if x >= p.width { return; }
    var sums: Part;
    add_children<upper>(&sums, BAND_ROW(upper, 0, 2 * y), x, part);
    if 2 * y + 1 < p.child_size[1] { add_children<lower>(&sums, BAND_ROW(lower, 1, 2 * y + 1), x, part); }
    store_costs<costs>(sums, BAND_ROW(costs, 2, y), place_of(x, p.width), part, p.cost_bytes);
}
