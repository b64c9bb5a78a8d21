// See remap.c. Pixels that are not whole words go through group memory.
#include "geometry/sampler.wgsl"
#include "prelude/staged.wgsl"

#define PIXELS select(2u, 1u, TAPS == 4)
#define ROW_WORDS (32 * PIXELS * VALUE_BYTES)

#if VALUE_BYTES < 4
var<workgroup> staged: array<atomic<u32>, STAGED_WORDS(ROW_WORDS * GROUP_HEIGHT)>;

fn staged_value(word: u32) -> u32 { return atomicLoad(&staged[word]); }
#endif

fn put_value(value: u32, column: u32, channel: u32, y: u32) {
    let at = (column * p.channels + channel) * VALUE_BYTES;
#if VALUE_BYTES < 4
    atomicOr(&staged[staged_word(ROW_WORDS * THREAD_Y + at / 4)], value << (8 * (at % 4)));
#else
    store_u32<dst>(ROW(dst, y) + 32 * PIXELS * GROUP_X * p.channels * 4 + at, value);
#endif
}

fn remap() {
    let first = 32 * PIXELS * GROUP_X; let x = first + THREAD_X; let y = GLOBAL_Y;
#if VALUE_BYTES < 4
    UNROLL for (var i = 0u; i < PIXELS * VALUE_BYTES; i++) { atomicStore(&staged[staged_word(THREAD_INDEX + 32 * GROUP_HEIGHT * i)], 0); }
    group_barrier();
#endif
    if x < p.width && y < p.height {
        let points = find_points<PIXELS>(x, 32, y);
        var footprints: array<Footprint, PIXELS>;
        UNROLL for (var i = 0u; i < PIXELS; i++) { footprints[i] = find_footprint(points[i]); }
        for (var c = 0u; c < p.channels; c++) {
            var values: array<u32, PIXELS>;
            UNROLL for (var i = 0u; i < PIXELS; i++) { values[i] = sample(footprints[i], p.channels, c, p.sign); }
            UNROLL for (var i = 0u; i < PIXELS; i++) {
                if x + 32 * i < p.width { put_value(values[i], THREAD_X + 32 * i, c, y); }
            }
        }
    }
#if VALUE_BYTES < 4
    group_barrier();
    let pixel_bytes = p.channels * VALUE_BYTES; let bytes = select(0, min(p.width - first, 32 * PIXELS) * pixel_bytes, y < p.height);
    store_staged<dst>(ROW_WORDS * THREAD_Y, ROW(dst, y) + first * pixel_bytes, bytes, THREAD_X, 32);
#endif
}
