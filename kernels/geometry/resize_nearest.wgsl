// See resize_nearest.c.
#include "geometry/units.wgsl"

fn resize_nearest() {
    let x = UNITS_A_THREAD * GLOBAL_X;
    if x >= p.width { return; }
    let columns = load_words<table, UNITS_A_THREAD>(START(table) + 4 * x);
    for (var r = 0u; r < RUNS; r++) {
        let run = load_words<table, 4>(START(table) + 4 * p.run_entries + 16 * (RUNS * GLOBAL_Y + r));
        var units: array<u32, UNITS_A_THREAD>;
        UNROLL for (var i = 0u; i < UNITS_A_THREAD; i++) { units[i] = load_value<UNIT_BYTES>(ROW(src, run[0]) + columns[i]); }
        for (var y = run[1]; y < run[2]; y++) { store_units<UNIT_BYTES>(units, ROW(dst, y) + x * UNIT_BYTES, p.width - x); }
    }
}
