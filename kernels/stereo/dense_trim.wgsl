#include "stereo/dense.wgsl"
#include "stereo/guide.wgsl"

// The guide's colour, and the value.
var<workgroup> tile: array<vec2u, TILE_AREA>;
var<workgroup> table: array<i32, TABLE_LENGTH>;

fn dense_trim() {
    for (var i = THREAD_INDEX; i < TABLE_LENGTH; i += THREADS) { table[i] = i32(load_u8<likeness>(START(likeness) + i)); }
    for (var i = THREAD_INDEX; i < TILE_AREA; i += THREADS) {
        let x = TILE_X(i); let y = TILE_Y(i);
        tile[i] = vec2(guide_color(min(x, p.width - 1), min(y, p.height - 1)), u32(value_at(x, y)));
    }
    group_barrier();
    if GLOBAL_X >= p.width || GLOBAL_Y >= p.height { return; }

    let center = TILE_CENTER;
    let color = tile[center].x; let value = i32(tile[center].y);
    // The weight of the pixels that are farther away, less that of the others.
    var balance = 0;
    UNROLL for (var row = 0; row <= 2 * REACH; row += 2) {
        UNROLL for (var column = 0; column <= 2 * REACH; column += 2) {
            let entry = tile[center + (row - REACH) * TILE_WIDTH + column - REACH];
            let side = select(select(-1, 0, entry.y == ABSENT), 1, i32(entry.y) < value - p.jump);
            balance += table[bytes_distance(entry.x, color)] * side;
        }
    }
    let ends_hole = GLOBAL_X >= 3 && tile[center - 1].y == ABSENT && tile[center - 2].y == ABSENT && tile[center - 3].y == ABSENT;
    store_i16<dst>(ROW(dst, GLOBAL_Y) + 2 * GLOBAL_X, select(value, INVALID, value == ABSENT || ends_hole || balance > 0));
}
