#include "matrix/pixels.wgsl"

fn pixel_address(row: u32, x: u32) -> u32 { return row + x * u32(p.step_x); }
fn read_word(at: u32) -> u32 { return load_u32<src>(at); }

fn gather() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let row = START(src) + piece.y * u32(p.step_y);
    store_piece<dst>(gather_pixels(piece, p.pixel_bytes, IN_ORDER, row, row | u32(p.step_x)), piece);
}
