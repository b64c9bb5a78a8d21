// Trees of pixel numbers: see speckle.h. `PARENT` reads a pixel's parent. `LOWER_PARENT` lowers it
// atomically, and gives the one before.

#define TILE 32

fn are_joined(a: i32, b: i32) -> bool { return a != p.invalid && b != p.invalid && u32(abs(a - b)) <= p.max_step; }

// The parent of a pixel, while no thread changes any.
fn settled_parent(pixel: u32) -> u32 { return word_at<parents>(pixel); }

fn find_root<PARENT>(start: u32) -> u32 {
    var pixel = start;
    for (var parent = PARENT(pixel); parent != pixel; parent = PARENT(pixel)) { pixel = parent; }
    return pixel;
}

fn unite<LOWER_PARENT>(first: u32, second: u32) {
    var pair = vec2(first, second);
    while pair.x != pair.y {
        let lower = min(pair.x, pair.y); let upper = max(pair.x, pair.y); let displaced = LOWER_PARENT(upper, lower);
        pair = vec2(select(displaced, lower, displaced == upper), lower);
    }
}
