#include "belief/csbp.wgsl"

fn send<B, SIDE>(message: vec4u, row: u32, level: Level, x: u32, quad: u32) {
    store_quad<B>(min(message, vec4u(p.max_message)), row, level, RECEIVED + (SIDE ^ 1), x, quad);
}

fn csbp_sweep() {
    let level = Level(p.width, p.quads);
    let y = p.first_row + GROUP_Y; let quad = GLOBAL_X % p.quads;
    let x = 2 * (GLOBAL_X / p.quads) + (y + p.color) % 2;
    if x == 0 || x >= p.width - 1 { return; }
    let row = BAND_ROW(cells, 1, y);
    let row_above = BAND_ROW(above, 0, y - 1); let row_below = BAND_ROW(below, 2, y + 1);

    let theirs = array(
        load_quad<cells>(row, level, LABELS, x - 1, quad), load_quad<cells>(row, level, LABELS, x + 1, quad),
        load_quad<above>(row_above, level, LABELS, x, quad), load_quad<below>(row_below, level, LABELS, x, quad));
    var least = vec4u(UNREACHED);
    var messages: array<vec4u, SIDES>;
    UNROLL for (var side = 0; side < SIDES; side++) { messages[side] = vec4u(2 * UNREACHED); }
    for (var own = 0u; own < p.quads; own++) {
        let labels = load_quad<cells>(row, level, LABELS, x, own);
        var beliefs = load_quad<cells>(row, level, COSTS, x, own);
        var received: array<vec4u, SIDES>;
        UNROLL for (var side = 0u; side < SIDES; side++) {
            received[side] = load_quad<cells>(row, level, RECEIVED + side, x, own);
            beliefs += received[side];
        }
        UNROLL for (var side = 0; side < SIDES; side++) {
            UNROLL for (var j = 0; j < QUAD; j++) {
                let value = beliefs[j] - received[side][j];
                let gaps = vec4u(abs(vec4i(theirs[side]) - i32(labels[j])));
                least[side] = min(least[side], value);
                messages[side] = min(messages[side], value + p.jump * min(gaps, vec4u(p.reach)));
            }
        }
    }
    send<cells, 0>(messages[0] - least[0], row, level, x - 1, quad);
    send<cells, 1>(messages[1] - least[1], row, level, x + 1, quad);
    send<above, 2>(messages[2] - least[2], row_above, level, x, quad);
    send<below, 3>(messages[3] - least[3], row_below, level, x, quad);
}
