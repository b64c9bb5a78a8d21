// A group makes two pieces a thread from a tile of the source's lines, as in transpose.c.
#include "matrix/pixels.wgsl"

#define BYTES select(p.pixel_bytes, u32(KNOWN_BYTES), KNOWN_BYTES != 0)
#define LINE_WORDS (4 * p.line_pieces + 1)

var<workgroup> tile: array<u32, 2816>;

fn pixel_address(column: u32, x: u32) -> u32 { return column + x * 4 * LINE_WORDS; }
fn read_word(at: u32) -> u32 { return tile[at / 4]; }

fn transpose() {
    let half_rows = u32(GROUP_WIDTH) >> p.row_shift;
    let top = GROUP_Y * 2 * half_rows;
    let slack = select(15u, 0u, (START(dst) | PITCH(dst)) % 16 == 0);
    let start = (16 * GROUP_X) << p.row_shift;
    let end = min(start + (16u << p.row_shift), p.row_bytes);
    let first_line = (max(start, slack) - slack) / BYTES;
    let end_line = (end + BYTES - 1) / BYTES;
    let line_bytes = min(2 * half_rows, p.height - top) * BYTES;

    UNROLL for (var i = 0u; i < 3; i++) {
        let index = THREAD_X + i * GROUP_WIDTH;
        let line = (index * p.per_line_piece) >> 20;
        let x = 16 * (index - line * p.line_pieces);
        if first_line + line < end_line && x < line_bytes {
            let words = load_span<src, 4>(ROW(src, first_line + line) + top * BYTES + x, line_bytes - x);
            UNROLL for (var word = 0u; word < 4; word++) { tile[line * LINE_WORDS + x / 4 + word] = words[word]; }
        }
    }
    group_barrier();

    for (var y = THREAD_X >> p.row_shift; y < 2 * half_rows; y += half_rows) {
        let piece = find_piece<dst>(top + y, 1);
        let column = y * BYTES - first_line * 4 * LINE_WORDS;
        if piece.bytes > 0 { store_piece<dst>(gather_pixels(piece, BYTES, IN_ORDER, column, 0), piece); }
    }
}
