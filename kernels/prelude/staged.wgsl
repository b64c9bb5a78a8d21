// See staged.h. The kernel defines `staged_value(word)`, which reads its group memory.
#include "prelude/piece.wgsl"

#define STAGED_WORDS(words) ((words) + (words) / 32)

fn staged_word(word: u32) -> u32 { return word + word / 32; }

// What a run has of its aligned word number `index`.
fn word_of_run(start: u32, bytes: u32, index: u32) -> Piece {
    let edge = i32(4 * index - start % 4);
    let x = max(edge, 0);
    return Piece(start + u32(x), u32(x), 0, u32(max(min(edge + 4, i32(bytes)) - x, 0)));
}

// A word at a time, which keeps more threads busy than pieces would.
fn store_staged<B>(first_word: u32, to: u32, bytes: u32, thread: u32, threads: u32) {
    for (var index = thread; 4 * index < bytes + to % 4; index += threads) {
        let piece = word_of_run(to, bytes, index);
        let last = piece.x + max(piece.bytes, 1) - 1;
        var word = staged_value(staged_word(first_word + piece.x / 4));
        if to % 4 != 0 { word = funnel(word, staged_value(staged_word(first_word + last / 4)), 8 * (piece.x % 4)); }
        store_span<B, 1>(array(word), piece.at, piece.bytes);
    }
}
