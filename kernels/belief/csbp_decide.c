#include "belief/csbp.h"

KERNEL(csbp_decide) {
    const Level level = {p.size[0], p.quads};
    const u32 x = GLOBAL_X, y = p.first_row + GROUP_Y;
    if (!is_inner(x, y, p.size[0], p.size[1])) return;
    const GLOBAL u8* row = BAND_ROW(SOURCE(cells), 0, y);
    u32 least = UNREACHED, label = 0;
    NO_UNROLL for (u32 quad = 0; quad < p.quads; quad++) {
        u32 labels[QUAD], beliefs[QUAD], received[SIDES][QUAD];
        load_quad(labels, row, level, LABELS, x, quad);
        load_quad(beliefs, row, level, COSTS, x, quad);
        add_received(beliefs, received, row, level, x, quad);
        UNROLL for (int i = 0; i < QUAD; i++) {
            if (beliefs[i] < least) least = beliefs[i], label = labels[i];
        }
    }
    write_disparity(TARGET(dst), x, y, p.size[0], p.size[1], p.min_disparity + (i32)label);
}
