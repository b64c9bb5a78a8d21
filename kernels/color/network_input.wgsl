#include "color/pixel.wgsl"
#include "prelude/half.wgsl"
#include "prelude/span.wgsl"

struct Taps { first: u32, second: u32, weight: f32 }

fn find_taps(output: u32, outputs: u32, start: u32, inputs: u32) -> Taps {
    let steps = 2 * output + 1; let divisor = 2 * outputs;
    let rest = steps * (inputs % divisor) + outputs;
    let second = steps * (inputs / divisor) + rest / divisor;
    return Taps(start + max(second, 1) - 1, start + min(second, inputs - 1), f32(rest % divisor) / f32(divisor));
}

fn load_stored(x: u32, y: u32) -> vec3u {
    let shared_values = ROW(chroma, y >> p.chroma_shift) + select(x, x & ~1u, p.decoding == DECODE_YUV) * p.stride;
    return vec3(load_u8<src>(ROW(src, y) + x * p.stride + p.offsets[0]),
                load_u8<chroma>(shared_values + p.offsets[1]), load_u8<chroma>(shared_values + p.offsets[2]));
}

fn blend(first: vec3f, second: vec3f, weight: f32) -> vec3f { return first + (second - first) * weight; }

// Of pixel `x` and the next.
fn find_levels(region: u32, x: u32, y: u32) -> array<vec3f, 2> {
    let content = vec2(half_of(p.content_sizes[region], 0), half_of(p.content_sizes[region], 1));
    // This wraps around in the bars before the content.
    let place = vec2(x, y) - (vec2(p.width, p.height) - content) / 2;
    let bar = vec3(p.bar_levels[0], p.bar_levels[1], p.bar_levels[2]);
    var levels = array(bar, bar);
    if place.y >= content.y { return levels; }
    let down = find_taps(place.y, content.y, p.region_ys[region], p.region_heights[region]);
    var across: array<Taps, 2>; var corners: array<vec3u, 8>;
    UNROLL for (var i = 0u; i < 2; i++) {
        across[i] = find_taps(min(place.x + i, content.x - 1), content.x, p.region_xs[region], p.region_widths[region]);
    }
    UNROLL for (var k = 0u; k < 8; k++) {
        corners[k] = load_stored(select(across[k / 4].first, across[k / 4].second, k % 2 == 1), select(down.first, down.second, k % 4 > 1));
    }
    if p.decoding == DECODE_YUV {
        UNROLL for (var k = 0u; k < 8; k++) { corners[k] = yuv_levels(corners[k].x, weigh_chroma(corners[k].y, corners[k].z)); }
    } else if p.decoding == DECODE_HSV {
        UNROLL for (var k = 0u; k < 8; k++) { corners[k] = unpack_pixel(from_hsv(pack_pixel(corners[k]))); }
    }
    UNROLL for (var i = 0u; i < 2; i++) {
        let upper = blend(vec3f(corners[4 * i]), vec3f(corners[4 * i + 1]), across[i].weight);
        let lower = blend(vec3f(corners[4 * i + 2]), vec3f(corners[4 * i + 3]), across[i].weight);
        levels[i] = select(bar, blend(upper, lower, down.weight), place.x + i < content.x);
    }
    return levels;
}

fn network_input() {
    let x = 2 * GLOBAL_X; let region = GROUP_Y / p.groups_down;
    let y = GROUP_Y % p.groups_down * GROUP_HEIGHT + THREAD_Y;
    if x >= p.width || y >= p.height { return; }
    let levels = find_levels(region, x, y);
    UNROLL for (var c = 0; c < 3; c++) {
        let pair = vec2(levels[0][c], levels[1][c]) * p.gains[c] + p.biases[c];
        let at = ROW(dst, (3 * region + p.planes[c]) * p.height + y) + x * p.value_bytes;
        if p.value_bytes == 4 {
            store_span<dst, 2>(array(as_uint(pair.x), as_uint(pair.y)), at, 4 * (p.width - x));
        } else {
            store_span<dst, 1>(array(to_f16(pair.x) | (to_f16(pair.y) << 16)), at, 2 * (p.width - x));
        }
    }
}
