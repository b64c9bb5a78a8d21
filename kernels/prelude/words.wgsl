// Moves N words between registers and memory in the widest accesses. The address must be a multiple
// of `words_alignment(N)`.

#define words_alignment(count) select(select(4u, 8u, (count) % 2 == 0), 16u, (count) % 4 == 0)

fn load_words<B, N>(at: u32) -> array<u32, N> {
    var words: array<u32, N>;
#if N % 4 == 0 && B##_quads_bound == 1
    UNROLL for (var i = 0u; i < N; i += 4) {
        let four = B##_quads[at / 16 + i / 4];
        words[i] = four.x; words[i + 1] = four.y; words[i + 2] = four.z; words[i + 3] = four.w;
    }
#elif N % 4 == 2 && B##_pairs_bound == 1
    UNROLL for (var i = 0u; i < N; i += 2) {
        let two = B##_pairs[at / 8 + i / 2];
        words[i] = two.x; words[i + 1] = two.y;
    }
#else
    UNROLL for (var i = 0u; i < N; i++) { words[i] = load_u32<B>(at + 4 * i); }
#endif
    return words;
}

fn store_words<B, N>(words: array<u32, N>, at: u32) {
#if N % 4 == 0 && B##_quads_bound == 1
    UNROLL for (var i = 0u; i < N; i += 4) {
        B##_quads[at / 16 + i / 4] = vec4(words[i], words[i + 1], words[i + 2], words[i + 3]);
    }
#elif N % 4 == 2 && B##_pairs_bound == 1
    UNROLL for (var i = 0u; i < N; i += 2) { B##_pairs[at / 8 + i / 2] = vec2(words[i], words[i + 1]); }
#else
    UNROLL for (var i = 0u; i < N; i++) { store_u32<B>(at + 4 * i, words[i]); }
#endif
}
