// A span is a thread's piece of a row: up to N words in registers, at any address. A whole, aligned
// span moves 16 bytes at a time, and any other a word at a time.
#include "prelude/packed.wgsl"
#include "prelude/words.wgsl"

fn is_whole_span<N>(at: u32, bytes: u32) -> bool { return bytes >= 4 * N && at % words_alignment(N) == 0; }

// Reads up to `bytes` bytes, of which there is at least one. What the result holds after them is
// unspecified. Only aligned words that hold one of those bytes are touched.
fn load_span<B, N>(at: u32, bytes: u32) -> array<u32, N> {
    if is_whole_span<N>(at, bytes) { return load_words<B, N>(at); }
    let skipped = at % 4;
    let last = at + min(bytes, 4 * N) - 1;
    var words: array<u32, N>;
    var low = load_u32<B>(at);
    UNROLL for (var i = 0u; i < N; i++) {
        let high = load_u32<B>(min(at + 4 * (i + 1), last));
        words[i] = funnel(low, high, 8 * skipped);
        low = high;
    }
    return words;
}

// Up to 3 bytes that lie in one word.
fn store_few_bytes<B>(word: u32, at: u32, bytes: u32) {
    let shift = 8 * (at % 4);
    if bytes > 0 { store_bits<B>(at, ((1u << (8 * bytes)) - 1) << shift, word << shift); }
}

// Writes up to `most_bytes` bytes, and no others.
fn store_span<B, N>(words: array<u32, N>, at: u32, most_bytes: u32) {
    if is_whole_span<N>(at, most_bytes) {
        store_words<B, N>(words, at);
        return;
    }
    let bytes = min(most_bytes, 4 * N);
    let head = min(bytes, (0 - at) % 4);
    let whole = (bytes - head) / 4;
    var tail = 0u;
    store_few_bytes<B>(words[0], at, head);
    UNROLL for (var i = 0u; i < N; i++) {
        let word = funnel(words[i], words[min(i + 1, N - 1)], 8 * head);
        if i < whole { store_u32<B>(at + head + 4 * i, word); }
        if i == whole { tail = word; }
    }
    store_few_bytes<B>(tail, at + head + 4 * whole, (bytes - head) % 4);
}

fn value_in_word(word: u32, index: u32, value_bytes: u32) -> u32 {
    return (word >> (8 * (index * value_bytes % 4))) & (0xffffffffu >> (32 - 8 * value_bytes));
}

fn with_value(word: u32, index: u32, value_bytes: u32, value: u32) -> u32 {
    let shift = 8 * (index * value_bytes % 4);
    return select(word, 0u, shift == 0) + (value << shift);
}

// Value number `index` of a span of values that have 1, 2 or 4 bytes.
#define span_value(words, index, value_bytes) \
    value_in_word(words[u32(index) * (value_bytes) / 4], u32(index), value_bytes)

// Sets a value that fits. Those before it in its word must have been set first.
#define set_span_value(words, index, value_bytes, value) \
    words[u32(index) * (value_bytes) / 4] = \
        with_value(words[u32(index) * (value_bytes) / 4], u32(index), value_bytes, value)
