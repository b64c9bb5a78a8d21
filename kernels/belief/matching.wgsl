// See matching.h.

#define IMAGE_WIDTH p.matching[0]
#define MIN_DISPARITY p.matching[1]
#define FIRST_COLUMN p.matching[2]
#define CHANNELS u32(p.matching[3])
#define MAX_COST u32(p.matching[4])
#define IS_LINEAR (p.matching[5] != 0)
#define LIMIT u32(p.matching[6])
#define FACTOR u32(p.matching[7])

// A grey pixel has its level in all three channels, whose weights add up to 1000.
fn pixel_at<B>(x: u32, y: u32) -> vec3i {
    let at = ROW(B, y) + x * CHANNELS;
    let first = load_u8<B>(at);
    if CHANNELS == 1 { return vec3i(i32(first)); }
    return vec3i(vec3u(first, load_u8<B>(at + 1), load_u8<B>(at + 2)));
}

fn match_cost(pixel: vec3i, column: i32, y: u32) -> u32 {
    if column < FIRST_COLUMN || column >= IMAGE_WIDTH { return MAX_COST; }
    let steps = vec3u(abs(pixel - pixel_at<right>(u32(column), y)));
    if IS_LINEAR { return min(steps.x, LIMIT) * FACTOR; }
    let product = min(299 * steps.x + 587 * steps.y + 114 * steps.z, LIMIT) * FACTOR;
    let whole = product / 100000;
    return whole + u32(product - 100000 * whole + whole % 2 > 50000);
}
