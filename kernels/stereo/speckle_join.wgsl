#include "stereo/speckle.wgsl"

fn parent_of(pixel: u32) -> u32 { return atomic_load<parents>(START(parents) + 4 * pixel); }
fn lower_parent(pixel: u32, parent: u32) -> u32 { return atomic_min<parents>(START(parents) + 4 * pixel, parent); }

// Only the roots of a tile's regions get new parents here, so any other pixel still points to its own.
fn root_in_tile(pixel: u32) -> u32 { return select(parent_of(pixel), pixel, word_at<sizes>(pixel) > 0); }

fn find_root(start: u32) -> u32 {
    var pixel = start; var parent = parent_of(pixel);
    while parent != pixel {
        let grandparent = parent_of(parent);
        if grandparent != parent { lower_parent(pixel, grandparent); }
        pixel = parent; parent = grandparent;
    }
    return pixel;
}

fn speckle_join() {
    let across = THREAD_Y; let down = 1 - across;
    let x = TILE * GROUP_X + down * THREAD_X; let y = TILE * GROUP_Y + across * THREAD_X;
    if x >= p.width || y >= p.height || x < across || y < down { return; }
    let neighbour = load_i16<map>(ROW(map, y - down) + 2 * (x - across));
    if !are_joined(load_i16<map>(ROW(map, y) + 2 * x), neighbour) { return; }

    let a = root_in_tile(y * p.width + x); let b = root_in_tile((y - down) * p.width + x - across);
    // Two regions that both stay need not be united, which keeps the trees shallow.
    if min(word_at<sizes>(a), word_at<sizes>(b)) > p.max_size { return; }
    let root = find_root(a);
    if p.flattens != 0 {
        lower_parent(a, root);
        lower_parent(b, root);
    } else {
        unite<lower_parent>(root, find_root(b));
    }
}
