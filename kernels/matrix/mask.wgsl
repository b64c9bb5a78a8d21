// Spreads a mask, with a byte for each pixel, over the bytes of a piece.
#include "prelude/piece.wgsl"

// 1 in each byte that is not 0.
fn nonzero_bytes(word: u32) -> u32 { return ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7) & 0x01010101; }

// 0xff in the piece's selected bytes, and 0 in its others. WGSL cannot pick bytes cheaply, so this
// goes by way of a bit for each byte.
fn load_selection(piece: Piece) -> vec4u {
    var selected: vec4u;
    if p.pixel_bytes == 1 {
        let flags = load_span<mask, 4>(ROW(mask, piece.y) + piece.x, piece.bytes);
        UNROLL for (var i = 0; i < 4; i++) { selected[i] = nonzero_bytes(flags[i]); }
        return selected * 0xff;
    }
    let pixel = piece.x / p.pixel_bytes; let run = min(p.pixel_bytes, 16u);
    let flags = load_window<mask, 3>(ROW(mask, piece.y), i32(pixel), p.width);
    var starts = 0u;
    UNROLL for (var i = 0u; i < 9; i++) { starts += byte_of(nonzero_bytes(flags[i / 4]), i % 4) * select(0, 1u << (i * run % 32), i * run < 32); }
    let bits = (starts * ((1u << run) - 1)) >> (run - min((pixel + 1) * p.pixel_bytes - piece.x, 16u));
    return ((((vec4(bits) >> vec4u(0, 4, 8, 12)) & vec4(0xfu)) * 0x00204081) & vec4(0x01010101u)) * 0xff;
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
