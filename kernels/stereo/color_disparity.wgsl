#include "prelude/piece.wgsl"
#include "stereo/disparity.wgsl"

#define OPAQUE_BLACK 0xff000000

fn color_disparity() {
    let piece = OWN_PIXELS(dst, 4);
    if piece.bytes == 0 { return; }
    let values = load_span<src, VALUE_BYTES>(ROW(src, piece.y) + piece.x / 4 * VALUE_BYTES, piece.bytes / 4 * VALUE_BYTES);
    var colors: array<u32, 4>;
    UNROLL for (var i = 0; i < 4; i++) {
        let value = span_disparity(values, i, VALUE_BYTES);
        let color = word_at<palette>(u32(clamp(value - p.lowest_step, 0, p.step_count)));
        colors[i] = select(color, OPAQUE_BLACK, value == INVALID);
    }
    store_piece<dst>(colors, piece);
}
