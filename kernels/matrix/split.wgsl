// A thread makes a piece of the first plane, and the same columns of the others.
#include "prelude/piece.wgsl"

#define IN_PIXELS(i) (((i) % 16 / size * CHANNELS + (i) / 16) * size + (i) % size)
#define STORE_PLANE(B, at) \
    store_span<B, 4>(array(planes[at], planes[at + 1], planes[at + 2], planes[at + 3]), ROW(B, piece.y) + piece.x, piece.bytes)

fn separate<VALUE_BYTES>(pixels: array<u32, 4 * CHANNELS>) -> array<u32, 4 * CHANNELS> {
    const size = u32(VALUE_BYTES);
    var planes: array<u32, 4 * CHANNELS>;
#if VALUE_BYTES < 4
    UNROLL for (var i = 0u; i < 16 * CHANNELS / VALUE_BYTES; i++) {
        set_span_value(planes, i, size, span_value(pixels, IN_PIXELS(i * size) / size, size));
    }
#else
    UNROLL for (var i = 0u; i < 4 * CHANNELS; i++) { planes[i] = pixels[IN_PIXELS(4 * i) / 4]; }
#endif
    return planes;
}

fn split() {
    let piece = OWN_PIECE(first);
    if piece.bytes == 0 { return; }
    let pixels = load_span<src, 4 * CHANNELS>(ROW(src, piece.y) + piece.x * CHANNELS, piece.bytes * CHANNELS);
    var planes: array<u32, 4 * CHANNELS>;
    switch p.value_bytes {
        case 1u { planes = separate<1>(pixels); }
        case 2u { planes = separate<2>(pixels); }
        case 4u { planes = separate<4>(pixels); }
        default { planes = separate<8>(pixels); }
    }
    STORE_PLANE(first, 0);
    STORE_PLANE(second, 4);
#if CHANNELS >= 3
    STORE_PLANE(third, 8);
#endif
#if CHANNELS == 4
    STORE_PLANE(fourth, 12);
#endif
}
