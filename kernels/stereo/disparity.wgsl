// The values of a disparity map.
#include "prelude/span.wgsl"

#define INVALID (-32768)

// Value number `index` of a span of u8 or i16.
#define span_disparity(words, index, value_bytes) signed_half(span_value(words, index, value_bytes))
