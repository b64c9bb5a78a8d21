// The cells of one level. A cell's colour is the parity of x + y, and a sweep touches one colour. So
// a row holds its even columns and then its odd ones, and a sweep's accesses are side by side.
#include "prelude/packed.h"
#include "prelude/words.h"

// Left, right, above and below. The opposite of a side differs in its lowest bit.
#define SIDES 4
#define STEP_X(side) ((side) == 0 ? -1 : (side) == 1 ? 1 : 0)
#define STEP_Y(side) ((side) == 2 ? -1 : (side) == 3 ? 1 : 0)

// Larger than any sum of a cost and four messages.
#define UNREACHED (1u << 24)

// Row `y` of the scratch memory whose buffer is number `index` of `p.bands`.
#define BAND_ROW(rows, index, y) ROW(rows, (y) - p.bands[index])

DEVICE u32 places_in_row(u32 width) { return (width + 1) & ~1u; }
DEVICE u32 place_of(u32 x, u32 width) { return x / 2 + x % 2 * ((width + 1) / 2); }

// Whether a cell lies within the outermost ring, whose cells never send.
DEVICE bool is_inner(i32 x, i32 y, i32 width, i32 height) {
    return x > 0 && y > 0 && x < width - 1 && y < height - 1;
}

DEVICE void unpack_values(u32* values, const int count, const u32* words, const int bytes) {
    UNROLL for (int i = 0; i < count; i++) {
        values[i] = bytes == 1 ? pick_bytes(words[i / 4], 0, 0x4440 + i % 4)
                  : bytes == 2 ? half_of(words[i / 2], i % 2) : words[i];
    }
}

// The values must fit.
DEVICE void pack_values(u32* words, const u32* values, const int count, const int bytes) {
    UNROLL for (int i = 0; i < count; i++) {
        const int word = i * bytes / 4, shift = 8 * (i * bytes % 4);
        words[word] = (shift == 0 ? 0 : words[word]) + (values[i] << shift);
    }
}

// Writes an inner pixel, and the pixels of the ring that are nearest to it.
DEVICE void write_disparity(Target dst, u32 x, u32 y, u32 width, u32 height, i32 disparity) {
    NO_UNROLL for (u32 row = y - (y == 1); row <= y + (y == height - 2); row++) {
        NO_UNROLL for (u32 column = x - (x == 1); column <= x + (x == width - 2); column++) {
            ROW_OF(i16, dst, row)[column] = disparity;
        }
    }
}
