#include "matrix/parts.wgsl"

var<workgroup> tile: array<u32, TILE_WORDS>;

#define TAKE(unit) set_span_value(words, i, unit, value_in_word(tile[staged_word(at / 4)], at / unit, unit))
#define STORE(B) store_piece<B>(words, job.piece)

fn split_parts() {
    let start = ROW(whole, GROUP_Y) + TILE_X * p.pixel_bytes; let bytes = TILE_PIXELS * p.pixel_bytes;
    for (var x = 4 * THREAD_X; x < bytes; x += 4 * GROUP_WIDTH) {
        tile[staged_word(x / 4)] = load_span<whole, 1>(start + x, bytes - x)[0];
    }
    group_barrier();
    for (var index = THREAD_X; index < JOBS; index += GROUP_WIDTH) {
        let job = find_job(index);
        if job.piece.bytes > 0 {
            var words = array<u32, 4>();
            FOR_VALUES(job, TAKE)
            WITH_PART(job.part, STORE)
        }
    }
}
