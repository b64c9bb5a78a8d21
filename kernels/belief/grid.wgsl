// See grid.h. A `vec4u` holds one value for each side.
#include "prelude/span.wgsl"

#define SIDES 4
#define UNREACHED (1u << 24)
#define BAND_ROW(B, index, y) ROW(B, u32(y) - p.bands[index])

fn neighbour(x: u32, y: u32, side: u32) -> vec2i {
    return vec2i(i32(x) + i32(side == 1) - i32(side == 0), i32(y) + i32(side == 3) - i32(side == 2));
}

fn places_in_row(width: u32) -> u32 { return (width + 1) & ~1u; }
fn place_of(x: u32, width: u32) -> u32 { return x / 2 + x % 2 * ((width + 1) / 2); }

fn is_inner(cell: vec2i, width: u32, height: u32) -> bool {
    return cell.x > 0 && cell.y > 0 && cell.x < i32(width) - 1 && cell.y < i32(height) - 1;
}

fn write_disparity<B>(x: u32, y: u32, width: u32, height: u32, disparity: i32) {
    for (var row = y - u32(y == 1); row <= y + u32(y == height - 2); row++) {
        for (var column = x - u32(x == 1); column <= x + u32(x == width - 2); column++) {
            store_i16<B>(ROW(B, row) + 2 * column, disparity);
        }
    }
}
