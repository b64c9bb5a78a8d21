#include "stereo/dense.wgsl"
#include "stereo/guide.wgsl"

// The valid pixels to the left and right, and six more.
#define VOTERS 8

// Continues the surface that starts with `value`, `distance` pixels to the right.
fn extended(y: u32, value: i32, distance: u32) -> i32 {
    var rise = 0; var run = 0;
    for (var row = max(y, 8) - 8; row < min(y + 9, p.height); row++) {
        rise += load_i32<slopes>(ROW(slopes, row));
        run += load_i32<slopes>(ROW(slopes, row) + 4);
    }
    let steepest = run * p.unit / 8; let length = i32(min(distance, u32(max(value, 0) / p.unit)));
    let change = clamp(rise, -steepest, steepest) * length / max(run, 1);
    return clamp(value - change, min(p.lowest, value), max(p.highest, value));
}

// The first valid pixel at distances 1, 2, 3, 4, 6, 8, 12, 16, 24 and 32, or else the last of them.
fn probe(start: vec2u, direction: vec2i) -> vec2u {
    var at = start;
    for (var far = 1u; far <= 32; far += ((1u << firstLeadingBit(far)) + 1) / 2) {
        at = start + vec2u(direction * i32(far));
        if value_at(at.x, at.y) != ABSENT { break; }
    }
    return at;
}

fn voted(x: u32, y: u32, left: u32, right: u32) -> i32 {
    let color = guide_color(x, y);
    // At this value and below, the surface to the right hides the pixel from the right camera.
    let hidden = select(value_at(right, y) - p.unit * i32(min(right - x - 1, 65536)), -ABSENT, right == NOWHERE);
    var values: array<i32, VOTERS>; var weights: array<i32, VOTERS>;
    UNROLL for (var i = 0; i < VOTERS; i++) {
        var at = vec2(select(left, right, i == 0), y);
        if i >= 2 { at = probe(vec2(x, y), vec2(i / 2 - 2, 2 * (i % 2) - 1)); }
        values[i] = value_at(at.x, at.y);
        if values[i] != ABSENT {
            let alike = i32(load_u8<likeness>(START(likeness) + bytes_distance(guide_color(at.x, at.y), color)));
            weights[i] = (alike + 2) * select(1, 3, i < 2) * select(1, 16, values[i] <= hidden);
        }
    }
    if values[0] < values[1] { weights[0] += 64; } else if values[1] != ABSENT { weights[1] += 64; }

    var median = ABSENT; var total = 0;
    UNROLL for (var i = 0; i < VOTERS; i++) { total += weights[i]; }
    UNROLL for (var i = 0; i < VOTERS; i++) {
        var up_to = 0;
        UNROLL for (var j = 0; j < VOTERS; j++) { up_to += select(0, weights[j], values[j] <= values[i]); }
        median = min(median, select(ABSENT, values[i], 2 * up_to >= total));
    }
    return median;
}

fn dense_fill() {
    let x = GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }
    var value = value_at(x, y);
    if value == ABSENT {
        let block = ROW(sides, y) + x / 32 * 12; let bits = load_u32<sides>(block);
        let behind = bits << (31 - x % 32); let ahead = bits >> (x % 32);
        let left = select(load_u32<sides>(block + 4), x - clz(behind), behind != 0);
        let right = select(load_u32<sides>(block + 8), x + firstTrailingBit(ahead), ahead != 0);
        if left == NOWHERE && right != NOWHERE { value = extended(y, value_at(right, y), right - x); }
        else { value = voted(x, y, left, right); }
    }
    store_i16<dst>(ROW(dst, y) + 2 * x, select(value, INVALID, value == ABSENT));
}
