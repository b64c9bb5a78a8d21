// Each thread fills the holes in its own piece of the row, knowing the ends of the other pieces.
#include "stereo/disparity.wgsl"

// Larger than any disparity, so that the smaller of two neighbours is one that exists.
#define NONE 32768

var<workgroup> firsts: array<i32, GROUP_WIDTH>;
var<workgroup> lasts: array<i32, GROUP_WIDTH>;

fn fill_holes() {
    let row = ROW(map, GROUP_X);
    let length = (p.width + GROUP_WIDTH - 1) / GROUP_WIDTH;
    let start = min(THREAD_X * length, p.width); let end = min(start + length, p.width);

    var first = NONE; var last = NONE; var has_hole = false;
    for (var x = start; x < end; x++) {
        let value = load_i16<map>(row + 2 * x);
        if value == INVALID { has_hole = true; } else { last = value; }
        if first == NONE { first = last; }
    }
    firsts[THREAD_X] = first;
    lasts[THREAD_X] = last;
    group_barrier();
    if !has_hole { return; }

    var before = NONE; var after = NONE;
    for (var piece = THREAD_X; piece > 0 && before == NONE; piece--) { before = lasts[piece - 1]; }
    for (var piece = THREAD_X + 1; piece < GROUP_WIDTH && after == NONE; piece++) { after = firsts[piece]; }
    var hole = start;
    for (var x = start; x <= end; x++) {
        var value = after;
        if x < end { value = load_i16<map>(row + 2 * x); }
        if value == INVALID { continue; }
        let fill = min(before, value);
        for (; hole < x && fill != NONE; hole++) {
            // One atomic operation turns a value that is known into another.
            let at = row + 2 * hole;
            atomic_xor<map>(at, (u32(fill ^ INVALID) & 0xffff) << (8 * (at & 2)));
        }
        hole = x + 1;
        before = value;
    }
}
