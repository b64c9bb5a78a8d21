#include "stereo/speckle.wgsl"

fn speckle_count() {
    let x = GLOBAL_X; let y = GLOBAL_Y; let pixel = y * p.width + x;
    if x >= p.width || y >= p.height { return; }
    let size = word_at<sizes>(pixel);
    if size > 0 && settled_parent(pixel) != pixel {
        atomic_add<sizes>(START(sizes) + 4 * find_root<settled_parent>(pixel), size);
    }
}
