// The bins of a pixel, as axis.h describes them.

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

fn find_bin<B, TABLE, AXIS>(x: u32, y: u32) -> u32 {
    let at = ROW(B, y) + min(x, p.width - 1) * p.pixel_bytes[AXIS];
    let bits = (load_u32<B>(at) >> (8 * (at % 4))) & (0xffffffffu >> (32 - 8 * p.value_bytes[AXIS]));
    if p.value_bytes[AXIS] < 4 { return word_at<TABLE>(bits); }
    return search_edges<TABLE, AXIS>(bits);
}

fn find_bins(x: u32, y: u32) -> vec2u {
    var found = vec2(find_bin<first, first_table, 0>(x, y), 0);
    if p.value_bytes[1] != 0 { found.y = find_bin<second, second_table, 1>(x, y); }
    return found;
}

fn has_bin(found: vec2u) -> bool { return found.x + found.y < NO_BIN; }
fn bin_offset(found: vec2u) -> u32 { return found.x * p.strides[0] + found.y * p.strides[1]; }
