#include "stereo/disparity.wgsl"

var<workgroup> magnitudes: array<u32, 4 * GROUP_WIDTH>;
var<workgroup> sums_of_four: array<u32, GROUP_WIDTH>;

fn find_slopes<B>(x: u32, y: u32) -> vec4i {
    let above = ROW(B, max(y, 1) - 1); let here = ROW(B, y); let below = ROW(B, min(y + 1, p.height - 1));
    var smoothed: array<i32, 6>;
    UNROLL for (var i = 0u; i < 6; i++) {
        let column = clamp(x + i, 1u, p.width) - 1;
        smoothed[i] = i32(load_u8<B>(above + column) + 2 * load_u8<B>(here + column) + load_u8<B>(below + column));
    }
    var slopes: vec4i;
    UNROLL for (var i = 0; i < 4; i++) { slopes[i] = smoothed[i + 2] - smoothed[i]; }
    return slopes;
}

fn capped(slopes: vec4i) -> u32 {
    return dot(vec4u(clamp(slopes, vec4(-p.cap), vec4(p.cap)) + p.cap), vec4u(1, 0x100, 0x10000, 0x1000000));
}

fn bm_prepare() {
    let first = 4 * THREAD_X; let x = GROUP_X * p.columns + first; let y = GROUP_Y;
    let writes = first < p.columns && x < p.width;
    var slopes = vec4i();
    if x < p.width && (p.cap > 0 || p.texture_window > 0) { slopes = find_slopes<left>(x, y); }
    if writes && p.cap > 0 {
        store_u32<filtered_left>(ROW(filtered_left, y) + x, capped(slopes));
        store_u32<filtered_right>(ROW(filtered_right, y) + x, capped(find_slopes<right>(x, y)));
    }
    let invalid = both_halves(u32(INVALID & 0xffff));
    if writes { store_span<dst, 2>(array(invalid, invalid), ROW(dst, y) + 2 * x, 2 * (p.width - x)); }

    let own = vec4u(abs(slopes));
    UNROLL for (var i = 0u; i < 4; i++) { magnitudes[first + i] = own[i]; }
    sums_of_four[THREAD_X] = own.x + own.y + own.z + own.w;
    group_barrier();
    if !writes || p.texture_window == 0 { return; }
    var sum = 0u;
    for (var i = 0u; i < p.texture_window / 4; i++) { sum += sums_of_four[THREAD_X + i]; }
    for (var i = p.texture_window & ~3u; i < p.texture_window; i++) { sum += magnitudes[first + i]; }
    var sums = array(sum, 0u, 0u, 0u);
    UNROLL for (var i = 0u; i < 3; i++) { sums[i + 1] = sums[i] - own[i] + magnitudes[first + p.texture_window + i]; }
    store_words<textures, 4>(sums, ROW(textures, y) + 4 * x);
}
