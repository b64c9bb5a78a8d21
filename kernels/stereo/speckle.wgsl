// Trees of pixel numbers: see speckle.h. `LOWER_PARENT` lowers a pixel's parent atomically, and gives the
// one before.

#define TILE 32

fn are_joined(a: i32, b: i32) -> bool { return a != p.invalid && b != p.invalid && u32(abs(a - b)) <= p.max_step; }

fn unite<LOWER_PARENT>(first: u32, second: u32) {
    var pair = vec2(first, second);
    while pair.x != pair.y {
        let lower = min(pair.x, pair.y); let upper = max(pair.x, pair.y); let displaced = LOWER_PARENT(upper, lower);
        pair = vec2(select(displaced, lower, displaced == upper), lower);
    }
}
