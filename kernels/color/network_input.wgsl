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

fn load_color(x: u32, y: u32) -> vec3f {
    let shared_values = ROW(chroma, y >> p.chroma_shift) + select(x, x & ~1u, p.decoding == DECODE_YUV) * p.stride;
    var stored = vec3(load_u8<src>(ROW(src, y) + x * p.stride + p.offsets[0]),
                      load_u8<chroma>(shared_values + p.offsets[1]), load_u8<chroma>(shared_values + p.offsets[2]));
    if p.decoding == DECODE_YUV {
        stored = unpack_pixel(from_yuv(stored.x, weigh_chroma(stored.y, stored.z)));
    } else if p.decoding == DECODE_HSV {
        stored = unpack_pixel(from_hsv(pack_pixel(stored)));
    }
    return vec3f(stored);
}

fn blend(first: vec3f, second: vec3f, weight: f32) -> vec3f { return first + (second - first) * weight; }

fn find_levels(region: u32, x: u32, y: u32) -> vec3f {
    let content = vec2(half_of(p.content_sizes[region], 0), half_of(p.content_sizes[region], 1));
    // This wraps around in the bars before the content.
    let place = vec2(x, y) - (vec2(p.width, p.height) - content) / 2;
    if any(place >= content) { return vec3(p.bar_levels[0], p.bar_levels[1], p.bar_levels[2]); }
    let across = find_taps(place.x, content.x, p.region_xs[region], p.region_widths[region]);
    let down = find_taps(place.y, content.y, p.region_ys[region], p.region_heights[region]);
    let upper = blend(load_color(across.first, down.first), load_color(across.second, down.first), across.weight);
    let lower = blend(load_color(across.first, down.second), load_color(across.second, down.second), across.weight);
    return blend(upper, lower, down.weight);
}

fn network_input() {
    let x = 2 * GLOBAL_X; let region = GROUP_Y / p.groups_down;
    let y = GROUP_Y % p.groups_down * GROUP_HEIGHT + THREAD_Y;
    if x >= p.width || y >= p.height { return; }
    let firsts = find_levels(region, x, y); let seconds = find_levels(region, x + 1, y);
    UNROLL for (var c = 0; c < 3; c++) {
        let pair = vec2(firsts[c], seconds[c]) * p.gains[c] + p.biases[c];
        let at = ROW(dst, (3 * region + p.planes[c]) * p.height + y) + x * p.value_bytes;
        if p.value_bytes == 4 {
            store_span<dst, 2>(array(as_uint(pair.x), as_uint(pair.y)), at, 4 * (p.width - x));
        } else {
            store_span<dst, 1>(array(to_f16(pair.x) | (to_f16(pair.y) << 16)), at, 2 * (p.width - x));
        }
    }
}
