// Bytes that a group has put in order in its memory, on their way to a row at any address.
#include "prelude/piece.h"

// A spare word after every 32 keeps threads that are a power of two apart on different banks.
#define STAGED_WORDS(words) ((words) + (words) / 32)

DEVICE u32 staged_word(u32 word) { return word + word / 32; }
DEVICE u32 staged_byte(u32 byte) { return byte + byte / 128 * 4; }

// `threads` threads together write the `bytes` that start at word `first`.
DEVICE void store_staged(const LOCAL u32* staged, u32 first, GLOBAL u8* to, u32 bytes, u32 thread, u32 threads) {
    NO_UNROLL for (u32 index = thread; 16 * index < bytes + 15; index += threads) {
        Piece piece = piece_of_run(to, bytes, index);
        if (piece.bytes == 0) continue;
        u32 words[5];
        UNROLL for (int i = 0; i < 5; i++) words[i] = staged[staged_word(first + min(piece.x + 4 * i, bytes - 1) / 4)];
        drop_bytes(words, piece.x, 4);
        store_piece(words, piece);
    }
}
