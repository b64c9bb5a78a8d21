// What all lanes of a line need to know about its steps.
#include "prelude/lanes.wgsl"
#include "stereo/sgm.wgsl"

#define LABEL_SPAN (LANES * LABELS)
#define CODE_COPIES min(LABELS & -LABELS, 4)
#define SUM_BYTES (1 + WIDE)
#define LANE_BYTES select(2, (LABELS * SUM_BYTES + 3) / 4 * 4, LABELS * SUM_BYTES > 2)
#define PIXEL_BYTES (LANES * LANE_BYTES)
#define ROW_STRIDE min(16 / LABELS, 4)
#define COLUMN_STRIDE min(32 / LABELS, 4)
#define ROUTE_STEPS (2 * LANES)

#define OUTSIDE_COST 13u
#define PADDING_COST 4095u

#define MIN_DISPARITY p.matching[0]
#define DISPARITIES p.matching[1]
#define P1 u32(p.matching[2])
#define P2 u32(p.matching[3])
#define VALUE_BYTES u32(p.matching[4])
#define LEVEL_SHIFT u32(p.matching[5])

struct Step {
    // The offsets of the front and back pixel's right codes, and then of their volumes.
    offsets: vec4u,
    // Their left codes; their slopes, with the top bit set if `bounds` matters; their P.
    left: vec4u,
    // 0x8000 less the first label inside the right image, 0x8000 plus the last, and the others' cost.
    bounds: vec4u,
}

// For each line, a ring of the coming steps.
var<workgroup> routes: array<Step, GROUP_HEIGHT * ROUTE_STEPS>;

// Step `first + step`, where both lie in one stride.
#define STEP(first, step) routes[THREAD_Y * ROUTE_STEPS + (first) % ROUTE_STEPS + (step)]

// One path's half of a step.
struct Visit {
    codes_offset: u32, volume_offset: u32, code: u32, penalty: u32,
    first_inside: i32, last_inside: i32, outside_cost: u32,
}

// A vertical or diagonal line, by its column in the image's top row, or a row of the slab.
struct Line { is_row: bool, axis: u32, index: u32 }

var<private> line: Line;

fn column_line(group: u32) -> Line {
    let groups_per_axis = PADDED_WIDTH / 4; let index = group % groups_per_axis;
    return Line(false, group / groups_per_axis, index / 4 * 16 + index % 4 + 4 * THREAD_Y);
}

// The steps of the line's way in, or out, inside the slab.
fn step_count() -> u32 { return select(HALF_ROWS, PADDED_WIDTH / 2, line.is_row); }

fn left_level(position: vec2u) -> i32 {
    let at = ROW(left, min(position.y, HEIGHT - 1)) + VALUE_BYTES * min(position.x, WIDTH - 1);
    return level_of((load_u32<left>(at) >> (8 * (at % 4))) & ((1u << (8 * VALUE_BYTES)) - 1), LEVEL_SHIFT);
}

// Where the checkpoint of the horizontal stride that holds column `x` lies.
fn row_checkpoint(x: u32) -> u32 {
    return (2 * HALF_ROWS * PADDED_WIDTH * AXES + (line.index * PADDED_WIDTH + x) / ROW_STRIDE) * PIXEL_BYTES;
}

// The line's pixel number `position`, for the path that goes forward (1) or back (-1).
fn visit(position: u32, sense: i32, outward: bool) -> Visit {
    let dx = select(select(i32(line.axis), -1, line.axis == 2), 1, line.is_row);
    let row = select(position, line.index, line.is_row); let y = image_row(row);
    var x = position;
    if !line.is_row {
        x = line.index + u32(dx) * (y % PADDED_WIDTH);
        x = min(x, min(x + PADDED_WIDTH, x - PADDED_WIDTH));
    }
    let here = vec2(x, y); let before = here - vec2u(sense * vec2(dx, i32(!line.is_row)));
    let penalty = max(P1, 10 * P2 / (10 + u32(abs(left_level(here) - left_level(before)))));
    let pixel = row * PADDED_WIDTH + x; let copy = x % CODE_COPIES; let right_x = i32(x) - MIN_DISPARITY;
    return Visit(
        4 * ((row * CODE_COPIES + copy) * (PADDED_WIDTH + LABEL_SPAN) + x - copy),
        select((pixel * AXES + line.axis) * PIXEL_BYTES, row_checkpoint(x), line.is_row && !outward),
        word_at<left_codes>(pixel),
        select(0, penalty, all(max(here, before) < vec2(WIDTH, HEIGHT))),
        clamp(right_x - i32(WIDTH) + 1, 0, LABEL_SPAN),
        select(-1, clamp(right_x, -1, LABEL_SPAN), x < WIDTH),
        select(PADDING_COST, OUTSIDE_COST, x < WIDTH),
    );
}

// Plans the 32 steps from `first`. Those past the end repeat the last one.
fn plan_steps(outward: bool, first: u32) {
    let steps = step_count(); let position = min(first + LANE, steps - 1) + select(0, steps, outward);
    let front = visit(position, 1, outward); let back = visit(2 * steps - 1 - position, -1, outward);
    let leaves_image = max(front.first_inside, back.first_inside) > 0
        || min(front.last_inside, back.last_inside) < DISPARITIES - 1;
    let slopes = low_halves(front.code & 0xff, back.code & 0xff) | (u32(leaves_image) << 31);
    STEP(first + LANE, 0) = Step(
        vec4(front.codes_offset, back.codes_offset, front.volume_offset, back.volume_offset),
        vec4(front.code, back.code, slopes, low_halves(front.penalty, back.penalty)),
        vec4(0x80008000 - u32(front.first_inside + 0x10000 * back.first_inside),
             0x80008000 + u32(front.last_inside + 0x10000 * back.last_inside),
             low_halves(front.outside_cost, back.outside_cost), 0),
    );
    lanes_barrier();
}

// Called after each stride. It plans 32 more steps before anything looks that far ahead.
fn keep_planning(outward: bool, step: u32) {
    if step % LANES == BATCH { plan_steps(outward, step + LANES - BATCH); }
}
