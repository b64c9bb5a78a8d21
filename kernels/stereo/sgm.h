// Semi-global matching.
//
// A line of pixels carries two paths, a front one and a back one, that start at its two ends and
// pass each other in the middle. 32 lanes walk it, each with LABELS disparities in as many words:
// the front path in the low halves, the back path in the high halves. Costs are computed on the fly.
//
// A path adds between 0 and P2 to a cost, and only those additions are stored. On its way in
// (sgm_inward) a path stores them for the first pixel of each stride of a few steps. On its way out
// the other path replays each stride from that checkpoint, and so has both paths' additions.
// Vertical and diagonal lines (sgm_columns) store their sum, in one volume for each axis, over the
// checkpoints. Horizontal lines (sgm_rows) run last, add the volumes and pick the winners.
//
// The image is padded to multiples of 16. A penalty of 0 restarts a path, so paths can run through
// the padding, and diagonals can wrap around: all lines of an axis then have the same length.
//
// Memory comes in slabs, so that no buffer outgrows a device's limit or 32 bits. A slab holds
// `half_rows` rows from `first_row` down, and then their mirror images below the middle.
//   left_codes     [row][x]
//   right_codes    [row][copy][v]   v = x - label + label span - 1. Copy c starts at v = c, so a
//                                   lane finds its codes in one of them at an aligned address.
//   volumes        [row][x][axis][label], and then the horizontal checkpoints, [row][stride][label]
//   winners        [row][x]         the label in the high half, the value in the low half
//   right_winners  [row][v]         the least sum above its label: of the left half of the row, and
//                                   then, one label span further on, of the right half

#define BATCH 8

typedef struct {
    u32 width, height, padded_width, padded_height, first_row, half_rows;
} Slab;

#define DECLARE_SLAB(name) Slab name = {p.shape[0], p.shape[1], p.shape[2], p.shape[3], p.shape[4], p.shape[5]}

DEVICE u32 image_row(Slab slab, u32 row) {
    return row + (row < slab.half_rows ? slab.first_row : slab.padded_height - slab.first_row - 2 * slab.half_rows);
}

// The top 8 significant bits of a pixel.
DEVICE u32 level_of(u32 value, u32 level_shift) { return min(value >> level_shift, 255u); }

DEVICE u32 pixel_at(Source image, u32 value_bytes, u32 x, u32 y) {
    return value_bytes == 1 ? ROW(image, y)[x] : ROW_OF(const u16, image, y)[x];
}
