#include "matrix/mask.wgsl"

fn copy_masked() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let selected = load_selection(piece);
    if all(selected == vec4u()) { return; }
    store_selected(load_span<src, 4>(ROW(src, piece.y) + piece.x, piece.bytes), selected, piece);
}
