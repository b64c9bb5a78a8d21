// Spreads a mask, with a byte for each pixel, over the bytes of a piece.
#include "prelude/piece.wgsl"

fn nonzero_bytes(word: u32) -> u32 {
    return (((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7) & 0x01010101) * 0xff;
}

// 0xff in the piece's selected bytes, and 0 in its others.
// Hexadecimal digit `i` of the parameter `owners` is i / min(pixel_bytes, 8).
fn load_selection(piece: Piece) -> vec4u {
    var selected: vec4u;
    UNROLL for (var i = 0u; i < 4; i += 2) {
        let x = piece.x + 4 * i;
        let pixel = x / p.pixel_bytes;
        let flags = load_window<mask, 2>(ROW(mask, piece.y), i32(pixel), p.width);
        let phase = min(p.pixel_bytes, 8u) - min((pixel + 1) * p.pixel_bytes - x, 8u);
        let digits = funnel(p.owners[0], p.owners[1], 4 * phase);
        selected[i] = nonzero_bytes(pick_bytes(flags[0], flags[1], digits));
        selected[i + 1] = nonzero_bytes(pick_bytes(flags[0], flags[1], digits >> 16));
    }
    return selected;
}

// Only a piece that is partly selected has to read the output.
fn store_selected(chosen: array<u32, 4>, selected: vec4u, piece: Piece) {
    var words = chosen;
    if any(~selected != vec4u()) {
        let old = load_span<dst, 4>(piece.at, piece.bytes);
        UNROLL for (var i = 0; i < 4; i++) { words[i] = blend_bits(selected[i], words[i], old[i]); }
    }
    store_piece<dst>(words, piece);
}
