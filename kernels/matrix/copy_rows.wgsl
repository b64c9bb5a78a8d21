#include "prelude/piece.wgsl"

fn copy_rows() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let y = select(piece.y, p.height - 1 - piece.y, p.upside_down != 0);
    store_piece<dst>(load_span<src, 4>(ROW(src, y) + piece.x, piece.bytes), piece);
}
