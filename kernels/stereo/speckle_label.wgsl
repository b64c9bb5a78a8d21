// Pixels that are joined along a row form a run, found from a bit mask. Only runs are united.
#include "stereo/speckle.wgsl"

#define ROWS (TILE / GROUP_HEIGHT)

var<workgroup> tree: array<atomic<u32>, TILE * TILE>;
var<workgroup> counts: array<atomic<u32>, TILE * TILE>;
var<workgroup> values: array<i32, TILE * TILE>;
// For each row, a bit for each pixel that is joined to its left neighbour, and to the one above.
var<workgroup> joins: array<array<atomic<u32>, 2>, TILE>;

fn parent_of(pixel: u32) -> u32 { return atomicLoad(&tree[pixel]); }
fn lower_parent(pixel: u32, parent: u32) -> u32 { return atomicMin(&tree[pixel], parent); }
fn joined_left(row: u32) -> u32 { return atomicLoad(&joins[row][0]); }
fn joined_up(row: u32) -> u32 { return atomicLoad(&joins[row][1]); }
fn start_of_run(at: u32) -> u32 { return at - clz(~joined_left(at / TILE) << (31 - at % TILE)); }

fn find_root(start: u32) -> u32 {
    var pixel = start;
    for (var parent = parent_of(pixel); parent != pixel; parent = parent_of(pixel)) { pixel = parent; }
    return pixel;
}

// Each thread finds the joins of ROWS pixels that lie side by side.
fn find_joins() {
    let first = ROWS * THREAD_INDEX; let row = first / TILE;
    var left = 0u; var up = 0u;
    UNROLL for (var i = 0u; i < ROWS; i++) {
        let at = first + i; let column = at % TILE;
        left |= u32(column > 0 && are_joined(values[at], values[at - 1])) << column;
        up |= u32(row > 0 && are_joined(values[at], values[at - TILE])) << column;
    }
    atomicOr(&joins[row][0], left);
    atomicOr(&joins[row][1], up);
}

fn speckle_label() {
    let column = THREAD_X; let x = GLOBAL_X; let top = TILE * GROUP_Y;

    UNROLL for (var i = 0u; i < ROWS; i++) {
        let row = ROWS * THREAD_Y + i;
        let value = load_i16<map>(ROW(map, min(top + row, p.height - 1)) + 2 * min(x, p.width - 1));
        values[TILE * row + column] = select(p.invalid, value, x < p.width && top + row < p.height);
        atomicStore(&counts[TILE * row + column], 0u);
    }
    if THREAD_Y < 2 { atomicStore(&joins[column][THREAD_Y], 0u); }
    group_barrier();
    find_joins();
    group_barrier();

    var run: array<u32, ROWS>;
    UNROLL for (var i = 0u; i < ROWS; i++) {
        let row = ROWS * THREAD_Y + i; let at = TILE * row + column;
        run[i] = start_of_run(at);
        atomicStore(&tree[at], run[i]);
    }
    group_barrier();

    for (var row = max(ROWS * THREAD_Y, 1); row < ROWS * (THREAD_Y + 1); row++) {
        let at = TILE * row + column;
        let left_neighbour_does_it = (joined_up(row) << 1) & joined_left(row) & joined_left(row - 1);
        if (((joined_up(row) & ~left_neighbour_does_it) >> column) & 1) != 0 {
            unite<lower_parent>(start_of_run(at), start_of_run(at - TILE));
        }
    }
    group_barrier();

    var root: array<u32, ROWS>;
    UNROLL for (var i = 0u; i < ROWS; i++) {
        let row = ROWS * THREAD_Y + i;
        root[i] = find_root(run[i]);
        let ends_run = ((joined_left(row) >> column) & 2) == 0;
        if ends_run { atomicAdd(&counts[root[i]], TILE * row + column - run[i] + 1); }
    }
    group_barrier();

    UNROLL for (var i = 0u; i < ROWS; i++) {
        let row = ROWS * THREAD_Y + i; let pixel = (top + row) * p.width + x;
        if x < p.width && top + row < p.height {
            set_word_at<parents>(pixel, (top + root[i] / TILE) * p.width + x - column + root[i] % TILE);
            set_word_at<sizes>(pixel, atomicLoad(&counts[TILE * row + column]));
        }
    }
}
