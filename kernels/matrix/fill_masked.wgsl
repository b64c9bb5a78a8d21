#include "matrix/mask.wgsl"
#include "matrix/pattern.wgsl"

fn fill_masked() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let selected = load_selection(piece);
    if any(selected != vec4u()) { store_selected(load_pattern(piece), selected, piece); }
}
