// Writes UNITS units of UNIT_BYTES a thread to each of up to MOST_ROWS rows. Only whole words can be
// stored, so a thread either takes four neighbouring units, or trades its own in group memory.
#include "geometry/units.wgsl"

#define TRADES (UNITS < 4 && UNIT_BYTES < 4)
// If the kernel sets ROTATES, every thread moves on by the units that a view has before its first aligned
// word. The last thread then wraps around to those.
#define LEAD select(0, select((0 - START(dst)) % 4 / UNIT_BYTES, START(dst) % 4, UNIT_BYTES == 3), ROTATES == 1)
#define FIRST_UNIT (32 * UNITS * GROUP_X + LEAD)
#define PADDED_UNITS ((p.width + 32 * UNITS - 1) / (32 * UNITS) * (32 * UNITS))

fn wrapped(unit: u32) -> u32 { return select(unit, min(unit, unit - PADDED_UNITS), ROTATES == 1 && UNIT_BYTES < 4); }

// Where the thread's unit number `i` lies in a row.
fn unit_index(i: u32) -> u32 { return wrapped(FIRST_UNIT + select(THREAD_X + 32 * i, 4 * THREAD_X + i, UNITS == 4 && UNIT_BYTES < 4)); }

fn store_four(units: array<u32, 4>, x: u32, y: u32) {
    var words = array<u32, UNIT_BYTES>();
    UNROLL for (var i = 0u; i < 4; i++) {
        words[i * UNIT_BYTES / 4] |= units[i] << (8 * (i * UNIT_BYTES % 4));
#if UNIT_BYTES == 3
        words[(3 * i + 2) / 4] |= (units[i] >> 8) >> (24 - 8 * (3 * i % 4));
#endif
    }
    if x < p.width { store_span<dst, UNIT_BYTES>(words, ROW(dst, y) + x * UNIT_BYTES, (p.width - x) * UNIT_BYTES); }
#if ROTATES == 1
    if x + 4 > PADDED_UNITS {
        UNROLL for (var i = 1u; i < 4; i++) {
            let unit = x + i - PADDED_UNITS;
            if unit < p.width { store_span<dst, 1>(array(units[i]), ROW(dst, y) + unit * UNIT_BYTES, UNIT_BYTES); }
        }
    }
#endif
}

#if TRADES
var<workgroup> traded: array<array<array<u32, 32 * UNITS>, MOST_ROWS>, GROUP_HEIGHT>;
#endif

// Row number `row` of the thread's, which start at `top`.
fn write_units(units: array<u32, UNITS>, top: u32, row: u32) {
#if TRADES
    UNROLL for (var i = 0u; i < UNITS; i++) { traded[THREAD_Y][row][THREAD_X + 32 * i] = units[i]; }
#elif UNIT_BYTES < 4
    store_four(units, unit_index(0), top + row);
#else
    UNROLL for (var i = 0u; i < UNITS; i++) {
        if unit_index(i) < p.width { store_span<dst, 1>(array(units[i]), ROW(dst, top + row) + 4 * unit_index(i), 4); }
    }
#endif
}

// The whole group calls it after its last `write_units`.
fn finish_units(top: u32, end: u32) {
#if TRADES
    group_barrier();
    let x = THREAD_X % (8 * UNITS) * 4;
    for (var row = THREAD_X / (8 * UNITS); top + row < end; row += 4 / UNITS) {
        var units: array<u32, 4>;
        UNROLL for (var i = 0u; i < 4; i++) { units[i] = traded[THREAD_Y][row][x + i]; }
        store_four(units, FIRST_UNIT + x, top + row);
    }
#endif
}
