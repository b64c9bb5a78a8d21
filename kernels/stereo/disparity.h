// The values of a disparity map.
#include "prelude/span.h"

#define INVALID (-32768)

// Value number `index` of a span of u8 or i16.
DEVICE i32 span_disparity(const u32* words, const int index, const int value_bytes) {
    return (i16)span_value(words, index, value_bytes);
}
