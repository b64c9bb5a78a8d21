#include "stereo/speckle.wgsl"

fn speckle_erase() {
    let x = GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    let parent = settled_parent(y * p.width + x);
    if word_at<sizes>(parent) > p.max_size { return; }
    if word_at<sizes>(find_root<settled_parent>(parent)) <= p.max_size { store_i16<map>(ROW(map, y) + 2 * x, p.invalid); }
}
