// See resize_nearest.c.
#define UNITS 4
#define ROTATES 1
#include "geometry/writer.wgsl"

fn resize_nearest() {
    var runs: array<array<u32, 4>, RUNS>; var units: array<array<u32, UNITS>, RUNS>;
    UNROLL for (var r = 0u; r < RUNS; r++) {
        runs[r] = load_words<table, 4>(START(table) + 4 * p.run_entries + 16 * (RUNS * GLOBAL_Y + r));
        UNROLL for (var i = 0u; i < UNITS; i++) { units[r][i] = load_value<UNIT_BYTES>(ROW(src, runs[r][0]) + word_at<table>(unit_index(i))); }
    }
    UNROLL for (var r = 0u; r < RUNS; r++) {
        for (var y = runs[r][1]; y < runs[r][2]; y++) { write_units(units[r], y, 0); }
    }
}
