#include "stereo/sgm.wgsl"

fn pixel_at<B>(x: i32, y: i32) -> u32 {
    let at = ROW(B, clamp(y, 0, i32(HEIGHT) - 1)) + VALUE_BYTES * u32(clamp(x, 0, i32(WIDTH) - 1));
#if VALUE_BYTES == 1
    return load_u8<B>(at);
#else
    return load_u16<B>(at);
#endif
}

fn top_level(value: u32) -> i32 { return select(level_of(value, p.level_shift), i32(value), VALUE_BYTES == 1); }

fn column_of_codes<B>(x: i32, top: i32) -> array<u32, BATCH> {
    var pixels: array<u32, 5 * (BATCH + 4)>;
    UNROLL for (var i = 0; i < 5 * (BATCH + 4); i++) { pixels[i] = pixel_at<B>(x + i % 5 - 2, top + i / 5 - 2); }
    var codes: array<u32, BATCH>;
    UNROLL for (var row = 0; row < BATCH; row++) {
        var slope = 128;
        UNROLL for (var j = 1; j <= 3; j++) {
            slope += select(1, 2, j == 2) * (top_level(pixels[5 * (row + j) + 3]) - top_level(pixels[5 * (row + j) + 1]));
        }
        var code = 0u;
        UNROLL for (var i = 0; i < 24; i++) {
            // Shifts in the sign of the difference from the centre.
            code = (code << 1) | ((pixels[5 * row + i + i / 12] - pixels[5 * row + 12]) >> 31);
        }
        // Unlike in C the slope is the low byte, which is cheaper to pick out.
        codes[row] = 256 * code + u32(clamp(slope, 0, 255));
    }
    return codes;
}

fn sgm_codes() {
    let x = GLOBAL_X; let first = BATCH * GLOBAL_Y; let top = i32(image_row(first));
    if x >= p.right_width || first >= 2 * HALF_ROWS { return; }
    if x < PADDED_WIDTH {
        let codes = column_of_codes<left>(i32(x), top);
        UNROLL for (var i = 0u; i < BATCH; i++) { set_word_at<left_codes>((first + i) * PADDED_WIDTH + x, codes[i]); }
    }
    let codes = column_of_codes<right>(i32(x) + p.right_start, top);
    for (var copy = 0u; copy < p.copies && copy <= x; copy++) {
        UNROLL for (var i = 0u; i < BATCH; i++) {
            set_word_at<right_codes>(((first + i) * p.copies + copy) * p.right_width + x - copy, codes[i]);
        }
    }
}
