// The bins of four pixels in a row, as axis.h describes them.

#define RUN 4
const NO_BIN = 1u << 30;

fn search_edges<TABLE, AXIS>(bits: u32) -> u32 {
    let key = select(i32(bits), -i32(bits & 0x7fffffff), i32(bits) < 0);
    let place = (as_float(bits) - p.lows[AXIS]) * p.slopes[AXIS];
    let guess = min(u32(place), p.bins[AXIS] - 1);
    if i32(word_at<TABLE>(guess)) <= key && key < i32(word_at<TABLE>(guess + 1)) { return guess; }
    var start = 0u; var end = p.bins[AXIS];
    if key < i32(word_at<TABLE>(0)) || key >= i32(word_at<TABLE>(end)) { return NO_BIN; }
    while end - start > 1 {
        let middle = (start + end) / 2;
        if i32(word_at<TABLE>(middle)) <= key { start = middle; } else { end = middle; }
    }
    return start;
}

fn bins_along<B, TABLE, AXIS>(x: u32, y: u32) -> vec4u {
    var bins: vec4u;
    UNROLL for (var i = 0u; i < RUN; i++) {
        let at = ROW(B, y) + min(x + i, p.width - 1) * p.pixel_bytes[AXIS];
        bins[i] = (load_u32<B>(at) >> (8 * (at % 4))) & (0xffffffffu >> (32 - 8 * p.value_bytes[AXIS]));
    }
    if p.value_bytes[AXIS] < 4 {
        UNROLL for (var i = 0u; i < RUN; i++) { bins[i] = word_at<TABLE>(bins[i]); }
    } else {
        UNROLL for (var i = 0u; i < RUN; i++) { bins[i] = search_edges<TABLE, AXIS>(bins[i]); }
    }
    return bins;
}

fn find_bins(x: u32, y: u32) -> array<vec2u, RUN> {
    let firsts = bins_along<first, first_table, 0>(x, y);
    var seconds = vec4u();
    if p.value_bytes[1] != 0 { seconds = bins_along<second, second_table, 1>(x, y); }
    var found: array<vec2u, RUN>;
    UNROLL for (var i = 0u; i < RUN; i++) { found[i] = vec2(firsts[i], seconds[i]); }
    return found;
}

fn has_bin(found: vec2u) -> bool { return found.x + found.y < NO_BIN; }
fn bin_offset(found: vec2u) -> u32 { return found.x * p.strides[0] + found.y * p.strides[1]; }
