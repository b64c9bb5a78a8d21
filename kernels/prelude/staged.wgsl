// See staged.h. The kernel defines `staged_value(word)`, which reads its group memory.
#include "prelude/piece.wgsl"

#define STAGED_WORDS(words) ((words) + (words) / 32)

fn staged_word(word: u32) -> u32 { return word + word / 32; }

fn store_staged<B>(first_word: u32, to: u32, bytes: u32, thread: u32, threads: u32) {
    for (var index = thread; 16 * index < bytes + 15; index += threads) {
        let piece = piece_of_run(to, bytes, index);
        if piece.bytes > 0 {
            var words: array<u32, 5>;
            UNROLL for (var i = 0u; i < 5; i++) { words[i] = staged_value(staged_word(first_word + min(piece.x + 4 * i, bytes - 1) / 4)); }
            store_piece<B>(drop_bytes<5>(words, piece.x % 4), piece);
        }
    }
}
