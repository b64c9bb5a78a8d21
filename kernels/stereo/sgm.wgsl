// Semi-global matching: sgm.h explains the method and the memory's layout. Each WGSL file follows the C
// file of its name, and says only where it differs. Offsets count bytes here.

#define BATCH 8

#define WIDTH p.shape[0]
#define HEIGHT p.shape[1]
#define PADDED_WIDTH p.shape[2]
#define PADDED_HEIGHT p.shape[3]
#define FIRST_ROW p.shape[4]
#define HALF_ROWS p.shape[5]

fn image_row(row: u32) -> u32 { return row + select(PADDED_HEIGHT - FIRST_ROW - 2 * HALF_ROWS, FIRST_ROW, row < HALF_ROWS); }

// The top 8 significant bits of a pixel.
fn level_of(value: u32, level_shift: u32) -> i32 { return i32(min(value >> level_shift, 255)); }
