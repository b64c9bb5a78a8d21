#include "matrix/pattern.wgsl"

fn fill() {
    let piece = OWN_PIECE(dst);
    if piece.bytes > 0 { store_piece<dst>(load_pattern(piece), piece); }
}
