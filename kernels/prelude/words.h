// Moves `count` words between registers and memory in the widest accesses. `count` must be a
// constant, and the address a multiple of `words_alignment(count)`.

DEVICE u32 words_alignment(const int count) { return count % 4 == 0 ? 16 : count % 2 == 0 ? 8 : 4; }

#define PLAIN_LOAD(pointer) (*(pointer))
#define PLAIN_STORE(pointer, value) (*(pointer) = (value))

#define DEFINE_LOAD_WORDS(name, SPACE, load) \
    DEVICE void name(u32* words, const int count, const SPACE void* from) { \
        UNROLL for (int i = 0; i < count; i += words_alignment(count) / 4) { \
            const SPACE u32* at = (const SPACE u32*)from + i; \
            if (count % 4 == 0) { \
                uint4 four = load((const SPACE uint4*)at); \
                words[i] = four.x, words[i + 1] = four.y, words[i + 2] = four.z, words[i + 3] = four.w; \
            } else if (count % 2 == 0) { \
                uint2 two = load((const SPACE uint2*)at); \
                words[i] = two.x, words[i + 1] = two.y; \
            } else { \
                words[i] = load(at); \
            } \
        } \
    }

#define DEFINE_STORE_WORDS(name, SPACE, store) \
    DEVICE void name(const u32* words, const int count, SPACE void* to) { \
        UNROLL for (int i = 0; i < count; i += words_alignment(count) / 4) { \
            SPACE u32* at = (SPACE u32*)to + i; \
            if (count % 4 == 0) { \
                store((SPACE uint4*)at, make_uint4(words[i], words[i + 1], words[i + 2], words[i + 3])); \
            } else if (count % 2 == 0) { \
                store((SPACE uint2*)at, make_uint2(words[i], words[i + 1])); \
            } else { \
                store(at, words[i]); \
            } \
        } \
    }

DEFINE_LOAD_WORDS(load_words, GLOBAL, PLAIN_LOAD)
DEFINE_LOAD_WORDS(load_constant_words, GLOBAL, load_constant)
DEFINE_LOAD_WORDS(load_streaming_words, GLOBAL, load_streaming)
DEFINE_LOAD_WORDS(load_local_words, LOCAL, PLAIN_LOAD)
DEFINE_STORE_WORDS(store_words, GLOBAL, PLAIN_STORE)
DEFINE_STORE_WORDS(store_streaming_words, GLOBAL, store_streaming)
DEFINE_STORE_WORDS(store_local_words, LOCAL, PLAIN_STORE)
