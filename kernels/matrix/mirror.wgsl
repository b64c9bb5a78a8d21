// Reads the whole pixels that a piece touches, reverses them, and drops what lies before the piece.
#include "prelude/piece.wgsl"

#define PIXELS ((14 + 2 * PIXEL_BYTES) / PIXEL_BYTES)
#define WORDS ((PIXELS * PIXEL_BYTES + 3) / 4)
#define MIRRORED(i) ((PIXELS - min((i) / PIXEL_BYTES + 1, PIXELS)) * PIXEL_BYTES + (i) % PIXEL_BYTES)

fn mirror() {
    let piece = OWN_PIECE(dst);
    if piece.bytes == 0 { return; }
    let y = select(piece.y, p.height - 1 - piece.y, p.upside_down != 0);
    let phase = piece.x % PIXEL_BYTES;
    let start = i32(p.row_bytes - (piece.x - phase) - PIXELS * PIXEL_BYTES);
    let pixels = load_window<src, WORDS>(ROW(src, y), start, p.row_bytes);
    var words: array<u32, 5>;
    REARRANGE(words, 5, pixels, MIRRORED)
    store_piece<dst>(drop_bytes<5>(words, phase), piece);
}
