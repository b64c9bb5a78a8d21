// The border modes, numbered as `Border::code` does.

const BORDER_CONSTANT = 0u;
const BORDER_REPLICATE = 1u;
const BORDER_REFLECT = 2u;
const BORDER_REFLECT101 = 3u;
const BORDER_WRAP = 4u;

// The index in 0..length that `index` reads, or -1 for the constant. `length` is from 1 to 2^30.
fn border_index(index: i32, length: i32, mode: u32) -> i32 {
    if u32(index) < u32(length) { return index; }
    if mode == BORDER_CONSTANT { return -1; }
    if mode == BORDER_REPLICATE { return select(length - 1, 0, index < 0); }
    // Mirroring a negative index first keeps the remainder unsigned. Near the edge none is needed.
    let shared_edge = u32(mode == BORDER_REFLECT101);
    var phase = select(u32(index), ~u32(index) + shared_edge, index < 0);
    let period = select(max(2u * (u32(length) - shared_edge), 1u), u32(length), mode == BORDER_WRAP);
    if phase >= period { phase %= period; }
    if mode == BORDER_WRAP { return select(i32(phase), length - 1 - i32(phase), index < 0); }
    return i32(min(phase, period - 1u + shared_edge - phase));
}
