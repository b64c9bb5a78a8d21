// A code has 24 census bits, and above them the slope raised by 128. Each thread slides its window
// down a batch of rows.
#include "prelude/packed.h"
#include "stereo/sgm.h"

DEVICE i32 top_level(i32 value, u32 level_shift) { return VALUE_BYTES == 1 ? value : level_of(value, level_shift); }

DEVICE void column_of_codes(u32* codes, Source image, Slab slab, u32 level_shift, i32 x, i32 top) {
    i32 pixels[BATCH + 4][5];
    UNROLL for (int row = 0; row < BATCH + 4; row++) {
        u32 y = clamp(top + row - 2, 0, (i32)slab.height - 1);
        UNROLL for (int i = 0; i < 5; i++) {
            pixels[row][i] = pixel_at(image, VALUE_BYTES, clamp(x + i - 2, 0, (i32)slab.width - 1), y);
        }
    }
    UNROLL for (int row = 0; row < BATCH; row++) {
        i32 slope = 0, center = pixels[row + 2][2];
        UNROLL for (int j = 1; j <= 3; j++) {
            i32 rise = top_level(pixels[row + j][3], level_shift) - top_level(pixels[row + j][1], level_shift);
            slope += j == 2 ? 2 * rise : rise;
        }
        u32 code = clamp(slope + 128, 0, 255);
        UNROLL for (int i = 0; i < 25; i++) {
            // Shifts in the sign of the difference.
            if (i != 12) code = funnel(pixels[row + i / 5][i % 5] - center, code, 31);
        }
        codes[row] = code;
    }
}

KERNEL(sgm_codes) {
    DECLARE_SLAB(slab);
    u32 x = GLOBAL_X, first = BATCH * GLOBAL_Y, codes[BATCH];
    if (x >= p.right_width || first >= 2 * slab.half_rows) return;
    if (x < slab.padded_width) {
        column_of_codes(codes, SOURCE(left), slab, p.level_shift, x, image_row(slab, first));
        UNROLL for (int i = 0; i < BATCH; i++) ARRAY(u32, left_codes)[(first + i) * slab.padded_width + x] = codes[i];
    }
    column_of_codes(codes, SOURCE(right), slab, p.level_shift, (i32)x + p.right_start, image_row(slab, first));
    NO_UNROLL for (u32 copy = 0; copy < p.copies && copy <= x; copy++) {
        UNROLL for (int i = 0; i < BATCH; i++) {
            ARRAY(u32, right_codes)[((first + i) * p.copies + copy) * p.right_width + x - copy] = codes[i];
        }
    }
}
