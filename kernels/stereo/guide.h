// The colours of a guide image.
#include "stereo/disparity.h"

// A byte for each distance between two colours.
#define TABLE_WORDS 192

DEVICE u32 guide_color(Source guide, u32 channels, u32 x, u32 y) {
    const GLOBAL u8* pixel = ROW(guide, y) + channels * x;
    return channels == 1 ? pixel[0] * 0x010101 : pixel[0] | pixel[1] << 8 | pixel[2] << 16;
}
