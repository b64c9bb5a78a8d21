#include "prelude/piece.wgsl"
#include "stereo/disparity.wgsl"

#define NAN_BITS 0x7fc00000u
#define WORDS (4 * CHANNELS)

var<workgroup> staged: array<u32, GROUP_HEIGHT * GROUP_WIDTH * WORDS + 3>;

fn reproject() {
    let x = 4 * GLOBAL_X; let y = GLOBAL_Y;
    if x < p.width && y < p.height {
        let values = load_span<src, VALUE_BYTES>(ROW(src, y) + x * VALUE_BYTES, (p.width - x) * VALUE_BYTES);
        UNROLL for (var i = 0u; i < 4; i++) {
            let value = span_disparity(values, i, VALUE_BYTES);
            var sums: array<f32, 4>;
            UNROLL for (var row = 0u; row < 4; row++) {
                let start = multiply_then_add(p.q[4 * row + 1], f32(y), p.q[4 * row + 3]);
                sums[row] = multiply_then_add(p.q[4 * row], f32(x + i), multiply_then_add(p.q[4 * row + 2], f32(value), start));
            }
            let is_point = value != INVALID && abs(sums[3]) >= p.least_w;
            let inverse = 1.0 / select(1.0, sums[3], is_point);
            UNROLL for (var channel = 0u; channel < CHANNELS; channel++) {
                let bits = select(NAN_BITS, as_uint(sums[select(channel, 2u, CHANNELS == 1)] * inverse), is_point);
                staged[WORDS * THREAD_INDEX + CHANNELS * i + channel] = select(bits, as_uint(1.0f), channel == 3);
            }
        }
    }
    group_barrier();
    // A view's row has one more piece.
    let start = 4 * GROUP_WIDTH * WORDS * GROUP_X;
    let bytes = select(0, min(4 * CHANNELS * p.width - start, 4 * GROUP_WIDTH * WORDS), y < p.height);
    UNROLL for (var i = 0u; i <= CHANNELS; i++) {
        let piece = piece_of_run(ROW(dst, y) + start, bytes, GROUP_WIDTH * i + THREAD_X);
        if piece.bytes > 0 {
            let first = GROUP_WIDTH * WORDS * THREAD_Y + piece.x / 4;
            store_piece<dst>(array(staged[first], staged[first + 1], staged[first + 2], staged[first + 3]), piece);
        }
    }
}
