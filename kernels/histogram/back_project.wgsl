#include "histogram/axis.wgsl"
#include "prelude/span.wgsl"

// Positive floats are ordered as their bits, which a driver cannot assume to be finite.
fn saturate_level(product: f32) -> u32 {
    let bits = select(min(as_uint(product), as_uint(255.0f)), 0u, as_uint(product) > 0x7f800000);
    return u32(round(as_float(bits)));
}

fn back_project() {
    let x = RUN * GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    var levels: array<u32, 1>;
    let found = find_bins(x, y);
    UNROLL for (var i = 0u; i < RUN; i++) {
        var entry = 0u;
        if has_bin(found[i]) { entry = load_u32<entries>(START(entries) + bin_offset(found[i])); }
        let value = select(f32(i32(entry)), as_float(entry), p.float_entries != 0);
        set_span_value(levels, i, 1, saturate_level(rounded(value * p.scale)));
    }
    store_span<dst, 1>(levels, ROW(dst, y) + x, p.width - x);
}
