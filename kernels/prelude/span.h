// A span is a thread's piece of a row: up to `count` words in registers, at any address. A whole,
// aligned span moves 16 bytes at a time, and any other a word at a time. `count` must be a constant.
#include "prelude/packed.h"
#include "prelude/words.h"

DEVICE bool is_whole_span(const int count, const GLOBAL u8* at, u32 bytes) {
    return bytes >= 4 * count && (u32)(size_t)at % words_alignment(count) == 0;
}

// Reads up to `bytes` bytes, of which there is at least one. What `words` holds after them is
// unspecified. Only aligned words that hold one of those bytes are touched.
DEVICE void load_span(u32* words, const int count, const GLOBAL u8* from, u32 bytes) {
    if (is_whole_span(count, from, bytes)) {
        load_words(words, count, from);
        return;
    }
    u32 skipped = (u32)(size_t)from % 4, end = skipped + min(bytes, 4u * count);
    const GLOBAL u32* aligned = (const GLOBAL u32*)(from - skipped);
    u32 low = aligned[0];
    UNROLL for (int i = 0; i < count; i++) {
        u32 high = 4 * (i + 1) < end ? aligned[i + 1] : 0;
        words[i] = funnel(low, high, 8 * skipped);
        low = high;
    }
}

DEVICE void store_few_bytes(u32 word, GLOBAL u8* to, u32 bytes) {
    UNROLL for (int i = 0; i < 3; i++) {
        if (i < bytes) to[i] = word >> (8 * i);
    }
}

// Writes up to `bytes` bytes, and no others.
DEVICE void store_span(const u32* words, const int count, GLOBAL u8* to, u32 bytes) {
    if (is_whole_span(count, to, bytes)) {
        store_words(words, count, to);
        return;
    }
    bytes = min(bytes, 4u * count);
    u32 head = min(bytes, -(u32)(size_t)to % 4), whole = (bytes - head) / 4, tail = 0;
    store_few_bytes(words[0], to, head);
    GLOBAL u32* aligned = (GLOBAL u32*)(to + head);
    UNROLL for (int i = 0; i < count; i++) {
        u32 word = funnel(words[i], i + 1 < count ? words[i + 1] : 0, 8 * head);
        if (i < whole) aligned[i] = word;
        if (i == whole) tail = word;
    }
    store_few_bytes(tail, (GLOBAL u8*)(aligned + whole), (bytes - head) % 4);
}

// Value number `index` of a span of values that have 1 or 2 bytes.
DEVICE u32 span_value(const u32* words, const int index, const int value_bytes) {
    return value_bytes == 1 ? byte_of(words[index / 4], index % 4) : half_of(words[index / 2], index % 2);
}

// Sets a value that fits. Those before it in its word must have been set first.
DEVICE void set_span_value(u32* words, const int index, const int value_bytes, u32 value) {
    const int word = index * value_bytes / 4, shift = 8 * (index * value_bytes % 4);
    words[word] = (shift == 0 ? 0 : words[word]) + (value << shift);
}
