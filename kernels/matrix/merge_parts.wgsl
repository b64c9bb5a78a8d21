#include "matrix/parts.wgsl"

var<workgroup> tile: array<atomic<u32>, TILE_WORDS>;

fn staged_value(word: u32) -> u32 { return atomicLoad(&tile[word]); }

#define LOAD(B) words = load_span<B, 4>(job.piece.at, job.piece.bytes)
#define PUT(unit) atomicOr(&tile[staged_word(at / 4)], span_value(words, i, unit) << (8 * (at % 4)))

fn merge_parts() {
    for (var word = THREAD_X; word < TILE_WORDS; word += GROUP_WIDTH) { atomicStore(&tile[word], 0); }
    group_barrier();
    for (var index = THREAD_X; index < JOBS; index += GROUP_WIDTH) {
        let job = find_job(index);
        if job.piece.bytes > 0 {
            var words: array<u32, 4>;
            WITH_PART(job.part, LOAD)
            FOR_VALUES(job, PUT)
        }
    }
    group_barrier();
    store_staged<whole>(0, ROW(whole, GROUP_Y) + TILE_X * p.pixel_bytes, TILE_PIXELS * p.pixel_bytes, THREAD_X, GROUP_WIDTH);
}
