#include "prelude/piece.wgsl"
#include "stereo/disparity.wgsl"

fn disparity_to_pixels() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let values = load_span<src, VALUE_BYTES>(ROW(src, piece.y) + piece.x / 4 * VALUE_BYTES, piece.bytes / 4 * VALUE_BYTES);
    var pixels: array<u32, 4>;
    UNROLL for (var i = 0; i < 4; i++) {
        let value = span_disparity(values, i, VALUE_BYTES);
        pixels[i] = select(as_uint(f32(value) * p.pixels_per_step), p.invalid_bits, value == INVALID);
    }
    store_piece<dst>(pixels, piece);
}
