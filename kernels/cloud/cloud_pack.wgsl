#include "cloud/cloud.wgsl"
#include "prelude/words.wgsl"

fn cloud_pack() {
    var earlier = 0u;
    for (var other = THREAD_X; other < GROUP_X; other += GROUP_WIDTH) { earlier += word_at<counts>(other); }
    var start = sum_before(earlier).y;

    let stride = u32(p.channels != 1);
    for (var turn = 0u; turn < p.rounds; turn++) {
        let index = min(pixel_index(turn), p.area - 1);
        let x = index % p.width; let y = index / p.width;
        let position = load_words<points, 3>(ROW(points, y) + 12 * x);
        let at = ROW(colors, y) + p.channels * x;
        let rgb = load_u8<colors>(at) | (load_u8<colors>(at + stride) << 8) | (load_u8<colors>(at + 2 * stride) << 16);
        let kept = pixel_index(turn) < p.area && is_kept(position[2]);
        let counted = sum_before(u32(kept));
        if kept {
            let packed = array(position[0], position[1], position[2], rgb | 0xff000000u);
            store_words<dst, 4>(packed, START(dst) + 16 * (start + counted.x));
        }
        start += counted.y;
    }
    if THREAD_X == 0 && pixel_index(p.rounds) >= p.area { set_word_at<total>(0, start); }
}
