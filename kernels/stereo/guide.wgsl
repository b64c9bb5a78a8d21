// The colours of the buffer `guide`.
#include "stereo/disparity.wgsl"

// One entry for each distance between two colours.
#define TABLE_LENGTH 768

fn guide_color(x: u32, y: u32) -> u32 {
    let at = ROW(guide, y) + p.channels * x;
    if p.channels == 1 { return load_u8<guide>(at) * 0x010101; }
    return funnel(load_u32<guide>(at), load_u32<guide>(at + 2), 8 * (at % 4)) & 0xffffff;
}
