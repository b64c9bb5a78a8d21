#include "cloud/cloud.wgsl"

fn cloud_count() {
    var count = 0u;
    for (var turn = 0u; turn < p.rounds; turn++) {
        let index = pixel_index(turn);
        if index >= p.area { break; }
        count += u32(is_kept(load_u32<points>(ROW(points, index / p.width) + 12 * (index % p.width) + 8)));
    }
    let whole = sum_before(count).y;
    if THREAD_X == 0 { set_word_at<counts>(GROUP_X, whole); }
}
