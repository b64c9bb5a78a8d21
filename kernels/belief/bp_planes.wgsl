#include "belief/bp.wgsl"

fn plane_cost(row: u32, x: u32) -> u32 {
    var value: f32;
    if p.value_bytes == 2 { value = f32(load_i16<planes>(row + 2 * x)); } else { value = load_f32<planes>(row + 4 * x); }
    if is_nan(value) { return p.max_cost; }
    // The bits order positive floats and make negative ones less than 0. So no product is infinite.
    let bounded = as_float(clamp(bitcast<i32>(value), 0, bitcast<i32>(f32(UNREACHED))));
    return u32(round(min(rounded(p.scale * bounded), f32(p.max_cost))));
}

fn bp_planes() {
    let x = GLOBAL_X / p.parts; let part = GLOBAL_X % p.parts; let y = p.first_row + GROUP_Y;
    if x >= p.width { return; }
    var values: Part;
    UNROLL for (var i = 0u; i < PART; i++) {
        values[i] = plane_cost(ROW(planes, min(PART * part + i, p.labels - 1) * p.height + y), x);
    }
    store_costs<costs>(values, BAND_ROW(costs, 0, y), place_of(x, p.width), part, p.cost_bytes);
}
