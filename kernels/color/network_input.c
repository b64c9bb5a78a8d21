#include "color/pixel.h"
#include "prelude/half.h"
#include "prelude/span.h"

// The two pixels of the frame that an output lies between, and the weight of the second.
typedef struct {
    u32 first, second;
    f32 weight;
} Taps;

// `Alignment::position` for the `inputs` pixels from `start`. Dividing in two parts keeps it in 32 bits.
DEVICE Taps find_taps(u32 output, u32 outputs, u32 start, u32 inputs) {
    u32 steps = 2 * output + 1, divisor = 2 * outputs, rest = steps * (inputs % divisor) + outputs;
    u32 second = steps * (inputs / divisor) + rest / divisor;
    Taps taps = {start + max(second, 1u) - 1, start + min(second, inputs - 1), (f32)(rest % divisor) * (1.0f / divisor)};
    return taps;
}

// The values of a pixel, as `Packing` places them.
DEVICE u32 load_stored(const Params p, const GLOBAL u8* row, const GLOBAL u8* chroma_row, u32 x) {
    const GLOBAL u8* shared_values = chroma_row + (p.decoding == DECODE_YUV ? x & ~1u : x) * p.stride;
    return pack_pixel(row[x * p.stride + p.offsets[0]], shared_values[p.offsets[1]], shared_values[p.offsets[2]]);
}

DEVICE f32 blend(f32 first, f32 second, f32 weight) { return first + (second - first) * weight; }

KERNEL(network_input) {
    u32 x = 2 * GLOBAL_X, region = GROUP_Y / p.groups_down, y = GROUP_Y % p.groups_down * GROUP_HEIGHT + THREAD_Y;
    if (x >= p.width || y >= p.height) return;
    u32 content_width = half_of(p.content_sizes[region], 0), content_height = half_of(p.content_sizes[region], 1);
    // These wrap around in the bars before the content.
    u32 left = x - (p.width - content_width) / 2, top = y - (p.height - content_height) / 2;
    f32 levels[3][2];
    UNROLL for (int c = 0; c < 3; c++) levels[c][0] = levels[c][1] = p.bar_levels[c];
    if (top < content_height) {
        Taps down = find_taps(top, content_height, p.region_ys[region], p.region_heights[region]), across[2];
        u32 corners[8];
        UNROLL for (int i = 0; i < 2; i++) {
            across[i] = find_taps(min(left + i, content_width - 1), content_width, p.region_xs[region], p.region_widths[region]);
        }
        UNROLL for (int k = 0; k < 8; k++) {
            u32 row = k & 2 ? down.second : down.first, column = k & 1 ? across[k / 4].second : across[k / 4].first;
            corners[k] = load_stored(p, ROW(SOURCE(src), row), ROW(SOURCE(chroma), row >> p.chroma_shift), column);
        }
        if (p.decoding == DECODE_YUV) {
            UNROLL for (int k = 0; k < 8; k++) {
                corners[k] = from_yuv(p, byte_of(corners[k], 0), weigh_chroma(p, byte_of(corners[k], 1), byte_of(corners[k], 2)));
            }
        } else if (p.decoding == DECODE_HSV) {
            UNROLL for (int k = 0; k < 8; k++) corners[k] = from_hsv(corners[k]);
        }
        UNROLL for (int c = 0; c < 3; c++) {
            UNROLL for (int i = 0; i < 2; i++) {
                f32 upper = blend(byte_of(corners[4 * i], c), byte_of(corners[4 * i + 1], c), across[i].weight);
                f32 lower = blend(byte_of(corners[4 * i + 2], c), byte_of(corners[4 * i + 3], c), across[i].weight);
                if (left + i < content_width) levels[c][i] = blend(upper, lower, down.weight);
            }
        }
    }
    UNROLL for (int c = 0; c < 3; c++) {
        f32 first = levels[c][0] * p.gains[c] + p.biases[c], second = levels[c][1] * p.gains[c] + p.biases[c];
        GLOBAL u8* to = ROW(TARGET(dst), (3 * region + p.planes[c]) * p.height + y) + x * p.value_bytes;
        u32 singles[2] = {as_uint(first), as_uint(second)};
        if (p.value_bytes == 4) {
            store_span(singles, 2, to, 4 * (p.width - x));
        } else {
            u32 halves = to_f16(first) | to_f16(second) << 16;
            store_span(&halves, 1, to, 2 * (p.width - x));
        }
    }
}
