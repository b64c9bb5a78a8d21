#include "prelude/piece.wgsl"

const ENTRIES = 256u;
const MAX_SHARED_TABLES = 4u;

var<workgroup> near_tables: array<u32, MAX_SHARED_TABLES * ENTRIES / 4>;

fn entry(at: u32) -> u32 {
    if p.table_count <= MAX_SHARED_TABLES { return byte_of(near_tables[at / 4], at % 4); }
    return load_u8<tables>(START(tables) + at);
}

fn look_up() {
    if THREAD_X < p.table_count * (ENTRIES / 4) { near_tables[THREAD_X] = word_at<tables>(THREAD_X); }
    group_barrier();
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let values = load_span<src, 4>(ROW(src, piece.y) + piece.x, piece.bytes);
    var channel = piece.x % p.table_count;
    var words: array<u32, 4>;
    UNROLL for (var i = 0; i < 16; i++) {
        set_span_value(words, i, 1, entry(channel * ENTRIES + span_value(values, i, 1)));
        channel = select(channel + 1, 0u, channel + 1 == p.table_count);
    }
    store_piece<dst>(words, piece);
}
