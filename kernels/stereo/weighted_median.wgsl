// A thread holds its window in registers: the values' low bytes, their high bytes and their weights,
// four to a word. It finds the median bit by bit, since WGSL has dot products of bytes but no minimum
// of halves. Values are raised by 32768, so that they are unsigned.
#include "stereo/guide.wgsl"

#define SIDE (2 * MAX_RADIUS + 1)
#define TAPS (SIDE * SIDE)
#define QUADS ((TAPS + 3) / 4)
#define TILE_WIDTH (GROUP_WIDTH + SIDE - 1)
#define TILE_AREA (TILE_WIDTH * (GROUP_HEIGHT + SIDE - 1))
#define THREADS (GROUP_WIDTH * GROUP_HEIGHT)

// The guide's colour; the value in the low half, and the factor of its weight in the high half.
var<workgroup> tile: array<vec2u, TILE_AREA>;
var<workgroup> table: array<u32, TABLE_LENGTH>;

// A weight is 0 once its value is known to differ from the median.
var<private> tap_weights: array<u32, QUADS>;
var<private> total_weight: u32;
var<private> weight_above: u32;

fn fill_tile() {
    for (var i = THREAD_INDEX; i < TABLE_LENGTH; i += THREADS) { table[i] = load_u8<weights>(START(weights) + i); }
    for (var i = THREAD_INDEX; i < TILE_AREA; i += THREADS) {
        let wanted = vec2i(vec2(GROUP_X * GROUP_WIDTH + i % TILE_WIDTH, GROUP_Y * GROUP_HEIGHT + i / TILE_WIDTH)) - MAX_RADIUS;
        let at = vec2u(clamp(wanted, vec2(0), vec2i(vec2(p.width, p.height)) - 1));
        let value = load_i16<src>(ROW(src, at.y) + 2 * at.x);
        let factor = u32(value != INVALID && all(vec2i(at) == wanted));
        tile[i] = vec2(guide_color(at.x, at.y), u32(value - INVALID) | (factor << 16));
    }
}

fn drop_taps_beyond(radius: i32) {
    UNROLL for (var tap = 0; tap < TAPS; tap++) {
        let distance = max(abs(tap % SIDE - MAX_RADIUS), abs(tap / SIDE - MAX_RADIUS));
        tap_weights[tap / 4] &= ~select(0, 0xffu << u32(8 * (tap % 4)), distance > radius);
    }
}

// The next byte of the median. Only the bits in which the window's values differ take any work.
fn median_byte(bytes: array<u32, QUADS>) -> u32 {
    let first = byte_of(bytes[0], 0);
    var differing = 0u;
    UNROLL for (var i = 0; i < QUADS; i++) { differing |= bytes[i] ^ (first * 0x01010101); }
    differing |= differing >> 16;
    differing = (differing | (differing >> 8)) & 0xff;
    var median = first & ~differing;
    while differing != 0 {
        let bit = firstLeadingBit(differing);
        differing ^= 1u << bit;
        var with_ones = weight_above;
        UNROLL for (var i = 0; i < QUADS; i++) { with_ones = bytes_dot((bytes[i] >> bit) & 0x01010101, tap_weights[i], with_ones); }
        let is_one = 2 * with_ones > total_weight;
        median |= u32(is_one) << bit;
        weight_above = select(with_ones, weight_above, is_one);
        let flip = select(0xffffffffu, 0, is_one);
        UNROLL for (var i = 0; i < QUADS; i++) { tap_weights[i] &= (((bytes[i] >> bit) & 0x01010101) * 0xff) ^ flip; }
    }
    return median;
}

fn weighted_median() {
    fill_tile();
    group_barrier();
    if GLOBAL_X >= p.width || GLOBAL_Y >= p.height { return; }

    let window = THREAD_Y * TILE_WIDTH + THREAD_X;
    let center = tile[window + MAX_RADIUS * TILE_WIDTH + MAX_RADIUS].x;
    var lows: array<u32, QUADS>; var highs: array<u32, QUADS>;
    UNROLL for (var quad = 0u; quad < QUADS; quad++) {
        var values: array<u32, 4>;
        UNROLL for (var i = 0u; i < 4; i++) {
            let tap = min(4 * quad + i, TAPS - 1);
            let entry = tile[window + tap / SIDE * TILE_WIDTH + tap % SIDE];
            let weight = table[bytes_distance(entry.x, center)] * (entry.y >> 16);
            tap_weights[quad] += select(0, weight << (8 * i), tap == 4 * quad + i);
            values[i] = entry.y;
        }
        let even = low_halves(values[0], values[2]); let odd = low_halves(values[1], values[3]);
        lows[quad] = (even & 0xff00ff) | ((odd << 8) & 0xff00ff00);
        highs[quad] = ((even >> 8) & 0xff00ff) | (odd & 0xff00ff00);
    }
    if p.radius < MAX_RADIUS { drop_taps_beyond(i32(p.radius)); }

    UNROLL for (var i = 0; i < QUADS; i++) { total_weight = bytes_dot(tap_weights[i], 0x01010101, total_weight); }
    let high = median_byte(highs);
    let median = i32(256 * high + median_byte(lows)) + INVALID;
    store_i16<dst>(ROW(dst, GLOBAL_Y) + 2 * GLOBAL_X, select(median, INVALID, total_weight == 0));
}
