#include "matrix/pattern.wgsl"
#include "matrix/pixels.wgsl"
#include "prelude/border.wgsl"

// The host's `Columns` explains this form of every mode. With no branch, all loads overlap.
fn pixel_address(row: u32, position: u32) -> u32 {
    let column = clamp(i32(min(position, p.fold - position) - p.shift), 0, i32(p.src_width) - 1);
    return row + u32(column) * p.pixel_bytes;
}

fn read_word(at: u32) -> u32 { return load_u32<src>(at); }

// Ones in the first `count` bytes of a word.
fn first_bytes(count: i32) -> u32 { return select((1u << (8 * u32(clamp(count, 0, 3)))) - 1, ~0u, count >= 4); }

fn pad() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let y = border_index(i32(piece.y - p.top), i32(p.src_height), p.border);
    let x = i32(piece.x - p.left * p.pixel_bytes);
    let src_bytes = select(0, i32(p.src_width * p.pixel_bytes), y >= 0);
    let row = ROW(src, max(y, 0));
    var words: array<u32, 4>;
    if x >= 0 && x + i32(piece.bytes) <= src_bytes {
        words = load_span<src, 4>(row + u32(x), piece.bytes);
    } else if p.border == BORDER_CONSTANT {
        let inner = load_window<src, 4>(row, x, p.src_width * p.pixel_bytes);
        words = load_pattern(piece);
        UNROLL for (var i = 0; i < 4; i++) {
            let inside = first_bytes(src_bytes - x - 4 * i) & ~first_bytes(-x - 4 * i);
            words[i] = blend_bits(inside, inner[i], words[i]);
        }
    } else {
        words = gather_pixels(piece, p.pixel_bytes, Cycle(p.first_position, p.positions), row, row);
    }
    store_piece<dst>(words, piece);
}
