// The table holds each unit's offset in a source row. From word `run_entries` on it holds runs of rows
// that copy one source row: that row, the first of them and the one after the last, then an unused
// word. Both lists are padded to whole groups.
#include "geometry/units.h"
#include "prelude/words.h"

#define UNITS 4

DEVICE u32 load_unit(const GLOBAL u8* at) {
    if (UNIT_BYTES != 3) return load_value(at, UNIT_BYTES);
    u32 bytes[3] = {load_value(at, 1), load_value(at + 1, 1), load_value(at + 2, 1)};
    return pack_unit(bytes, 3, 0);
}

KERNEL(resize_nearest) {
    u32 x = 32 * UNITS * GROUP_X;
    const GLOBAL u32* entries = ARRAY(const u32, table);
    u32 runs[RUNS][4], units[RUNS][UNITS];
    UNROLL for (int r = 0; r < RUNS; r++) load_constant_words(runs[r], 4, entries + (p.run_entries + 4 * RUNS * GLOBAL_Y) + 4 * r);
    UNROLL for (int i = 0; i < UNITS; i++) {
        const GLOBAL u8* column = SOURCE(src).start + load_constant(entries + (x + THREAD_X) + 32 * i);
        UNROLL for (int r = 0; r < RUNS; r++) units[r][i] = load_unit(steps_from(column, runs[r][0], p.src_pitch));
    }
    Writer writer = make_writer(TARGET(dst), x, p.width, UNITS, UNIT_BYTES);
    UNROLL for (int r = 0; r < RUNS; r++) {
        arrange_units(writer, units[r], UNITS, UNIT_BYTES);
        NO_UNROLL for (u32 y = runs[r][1]; y < runs[r][2]; y++) write_units(writer, y, units[r], UNITS, UNIT_BYTES);
    }
}
