#include "stereo/dense.wgsl"

var<workgroup> tile: array<i32, TILE_AREA>;

fn dense_smooth() {
    for (var i = THREAD_INDEX; i < TILE_AREA; i += THREADS) { tile[i] = value_at(TILE_X(i), TILE_Y(i)); }
    group_barrier();
    let x = GLOBAL_X; let y = GLOBAL_Y;
    if x >= p.width || y >= p.height { return; }

    let center = TILE_CENTER; let value = tile[center];
    var sum = 0; var count = 1;
    UNROLL for (var dy = 0; dy <= REACH; dy += 2) {
        UNROLL for (var column = 0; column <= 2 * REACH; column += 2) {
            let offset = dy * TILE_WIDTH + column - REACH;
            let ahead = tile[center + offset] - value; let behind = tile[center - offset] - value;
            let is_flat = (offset > 0) & within(ahead, p.near) & within(behind, p.near) & within(ahead + behind, p.jump);
            sum += select(0, ahead + behind, is_flat);
            count += select(0, 2, is_flat);
        }
    }
    // Raised by `jump`, the mean is not negative, so division rounds it down.
    let mean = value - p.jump + (sum + p.jump * count + count / 2) / count;
    let found = load_i16<matched>(ROW(matched, y) + 2 * x);
    store_i16<dst>(ROW(dst, y) + 2 * x, select(mean, INVALID, value == ABSENT));
    store_u8<measured>(ROW(measured, y) + x, select(0u, 255u, found != INVALID && within(mean - found, p.near)));
}
