// See remap_bytes.c.
#define VALUE_BYTES 1

#include "geometry/sampler.wgsl"
#include "geometry/window.wgsl"

#define UNITS (8 / TAPS)
#define UNIT_BYTES CHANNELS
#define MOST_ROWS 1
#define ROTATES 0
#include "geometry/writer.wgsl"

#define TAPS_BEFORE (TAPS / 4)

fn find_weights(steps: u32) -> array<i32, TAPS> {
#if TAPS == 2
    return array(2048 - i32(steps & 2047), i32(steps & 2047));
#else
    let words = load_words<table, 4>(START(table) + 16 * (steps & 2047));
    return array(i32(words[0]), i32(words[1]), i32(words[2]), i32(words[3]));
#endif
}

fn sample_inside(point: vec2f) -> u32 {
    let steps = vec2u(round(2048 * point));
    let across = find_weights(steps.x); let down = find_weights(steps.y);
    let at = ROW(src, (steps.y >> 11) - TAPS_BEFORE) + ((steps.x >> 11) - TAPS_BEFORE) * CHANNELS;
    var sums = vec4i(1 << 21);
    UNROLL for (var r = 0u; r < TAPS; r++) { sums += down[r] * weigh_window((at & ~3u) + r * PITCH(src), at % 4, across); }
    let levels = vec4u(select(sums >> vec4(22), clamp(sums >> vec4(22), vec4(0), vec4(0xff)), TAPS > 2));
    var unit = 0u;
    UNROLL for (var c = 0u; c < CHANNELS; c++) { unit += levels[c] << (8 * c); }
    return unit;
}

fn make_row(y: u32) {
    let points = find_points<UNITS>(unit_index(0), unit_index(1) - unit_index(0), y);
    let most = vec2f(vec2(p.src_width, p.src_height) - TAPS / 2) - 0.0625;
    var units: array<u32, UNITS>;
    var moved = 0u;
    UNROLL for (var i = 0u; i < UNITS; i++) {
        let inside = clamp(points[i].at, vec2f(TAPS_BEFORE), most);
        moved |= u32(any(inside != points[i].at) | points[i].is_nan) << i;
        units[i] = sample_inside(inside);
    }
    if moved != 0 && p.border == BORDER_CONSTANT {
        var outside = 0u;
        UNROLL for (var c = 0u; c < CHANNELS; c++) { outside |= p.border_values[c] << (8 * c); }
        UNROLL for (var i = 0u; i < UNITS; i++) {
            let is_far = any(points[i].at < vec2(-TAPS)) | any(points[i].at > vec2f(vec2(p.src_width, p.src_height) + TAPS));
            units[i] = select(units[i], outside, is_far);
            moved ^= u32(is_far) << i;
        }
    }
    while moved != 0 {
        let which = firstLeadingBit(moved);
        moved ^= 1u << which;
        var point = points[0];
        UNROLL for (var i = 1u; i < UNITS; i++) { if which == i { point = points[i]; } }
        let footprint = find_footprint(point);
        var unit = 0u;
        for (var c = 0u; c < CHANNELS; c++) {
            var value = p.border_values[c];
            if !footprint.is_constant { value = sample(footprint, CHANNELS, c, 0); }
            unit |= value << (8 * c);
        }
        UNROLL for (var i = 0u; i < UNITS; i++) { units[i] = select(units[i], unit, which == i); }
    }
    write_units(units, y, 0);
}

fn remap_bytes() {
    let y = GLOBAL_Y;
    if y < p.height { make_row(y); }
    finish_units(y, min(y + 1, p.height));
}
