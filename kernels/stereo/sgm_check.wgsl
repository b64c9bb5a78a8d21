#include "stereo/disparity.wgsl"
#include "stereo/sgm.wgsl"

fn sgm_check() {
    let first = 4 * GLOBAL_X; let row = GLOBAL_Y; let y = image_row(row);
    if first >= WIDTH || row >= 2 * HALF_ROWS || y >= HEIGHT { return; }
    let keys = row * (PADDED_WIDTH + 2 * p.label_span); let middle = PADDED_WIDTH / 2;
    let found = load_words<winners, 4>(START(winners) + 4 * (row * PADDED_WIDTH + first));
    var values: array<u32, 2>;
    UNROLL for (var i = 0u; i < 4; i++) {
        let label = found[i] >> 16; let x = first + i; let v = x - label + p.label_span - 1;
        var key = 0xffffffffu;
        if v + 1 < middle + p.label_span { key = word_at<right_winners>(keys + v); }
        if v + 1 >= middle { key = min(key, word_at<right_winners>(keys + v + p.label_span)); }
        let agrees = x - u32(p.min_disparity) - label < WIDTH && abs(i32((key & 0xffff) - label)) <= p.tolerance;
        set_span_value(values, i, 2, select(INVALID & 0xffff, found[i] & 0xffff, agrees || p.tolerance < 0));
    }
    store_span<dst, 2>(values, ROW(dst, y) + 2 * first, 2 * (WIDTH - first));
}
