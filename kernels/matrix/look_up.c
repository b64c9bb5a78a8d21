#include "matrix/in_place.h"

#define ENTRIES 256
#define MAX_SHARED_TABLES 4

// Byte `i` of the parameter `cycle` is i % table_count.
DEVICE void look_up_shared(u32* words, u32 channel, const Params p, const LOCAL u8* tables) {
    UNROLL for (int i = 0; i < 4; i++) {
        u32 channels = funnel(p.cycle[0], p.cycle[1], 8 * channel);
        u32 low = pick_bytes(words[i], channels, 0x5140), high = pick_bytes(words[i], channels, 0x7362);
        words[i] = tables[low & 0xffff] + (tables[low >> 16] << 8) + (tables[high & 0xffff] << 16) +
                   ((u32)tables[high >> 16] << 24);
        channel = byte_of(p.cycle[1], channel);
    }
}

KERNEL(look_up) {
    SHARED u32 near_tables[MAX_SHARED_TABLES * ENTRIES / 4];
    Piece piece = OWN_PIECE(dst);
    u32 words[4];
    const GLOBAL u8* from = ROW(SOURCE(src), piece.y) + piece.x;
    if (from == piece.to) load_own_piece(words, piece);
    else if (piece.bytes > 0) load_span(words, 4, from, piece.bytes);
    if (THREAD_X < p.table_count * (ENTRIES / 4)) near_tables[THREAD_X] = ARRAY(const u32, tables)[THREAD_X];
    u32 channel = piece.x % p.table_count;
    group_barrier();
    if (piece.bytes == 0) return;
    if (p.table_count <= MAX_SHARED_TABLES) {
        look_up_shared(words, channel, p, (const LOCAL u8*)near_tables);
    } else {
        u32 values[4] = {words[0], words[1], words[2], words[3]};
        UNROLL for (int i = 0; i < 16; i++) {
            set_span_value(words, i, 1, ARRAY(const u8, tables)[channel * ENTRIES + span_value(values, i, 1)]);
            channel = channel + 1 == p.table_count ? 0 : channel + 1;
        }
    }
    store_piece(words, piece);
}
