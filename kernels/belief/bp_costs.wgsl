#include "belief/bp.wgsl"
#include "belief/matching.wgsl"

fn bp_costs() {
    let x = GLOBAL_X / p.parts; let part = GLOBAL_X % p.parts; let y = p.first_row + GROUP_Y;
    if x >= p.width { return; }
    let pixel = pixel_at<left>(x, y);
    let last = i32(x) - MIN_DISPARITY - i32(PART * part);
    var values: Part;
    UNROLL for (var i = 0; i < PART; i++) { values[i] = match_cost(pixel, last - i, y); }
    store_costs<costs>(values, BAND_ROW(costs, 0, y), place_of(x, p.width), part, p.cost_bytes);
}
