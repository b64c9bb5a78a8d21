// As mean_shift.c. With no instruction for the differences of bytes, the squared distance of colours
// a and b is a·a − 2a·b + b·b.
#include "color/pixel.wgsl"
#include "prelude/span.wgsl"

#define TILE_WIDTH 72
#define TILE_HEIGHT 56
#define STRIP_ROWS 32
const COLOR_BITS = 0xffffffu;
const SETTLED = 1u << 24;

var<workgroup> tile: array<u32, TILE_HEIGHT * TILE_WIDTH>;

struct Window { corner: vec2i, in_tile: u32, color: u32, limit: i32 }
struct Sums { count: u32, place: vec2u, channels: vec3u }

var<private> sums: Sums;

fn load_color(place: vec2i) -> u32 {
    let inside = vec2u(clamp(place, vec2i(0), vec2i(vec2(p.width, p.height)) - 1));
    return load_u32<src>(ROW(src, inside.y) + 4 * inside.x) & COLOR_BITS;
}

fn add_strip<TILED, COLUMNS>(window: Window, x: u32, y: u32, rows: u32) {
    var colors = 0u; var greens = 0u; var places = 0u; var running_counts = 0u;
    for (var row = y; row < y + rows; row++) {
        UNROLL for (var i = 0u; i < COLUMNS; i++) {
#if TILED == 1
            let color = tile[window.in_tile + row * TILE_WIDTH + x + i];
#else
            let color = load_color(window.corner + vec2i(vec2(x + i, row)));
#endif
            let near = i32(bytes_dot(color, color, 0) - 2 * bytes_dot(color, window.color, 0)) <= window.limit;
            let kept = select(0u, color, near);
            colors += kept;
            greens += kept & 0xff00;
            places += select(0u, 1 + (i << 16), near);
        }
        running_counts += places;
    }
    let count = half_of(places, 0);
    sums.count += count;
    sums.place += vec2(x * count + half_of(places, 1), (y + rows) * count - half_of(running_counts, 0));
    sums.channels += vec3(half_of(colors - greens, 0), greens >> 8, half_of(colors - greens, 1));
}

fn sum_window<TILED>(window: Window) {
    let side = 2 * p.radius + 1;
    for (var y = 0u; y < side; y += STRIP_ROWS) {
        let rows = min(side - y, STRIP_ROWS);
        for (var x = 0u; x + 8 <= side; x += 8) { add_strip<TILED, 8>(window, x, y, rows); }
        if (side & 4) != 0 { add_strip<TILED, 4>(window, side & ~7u, y, rows); }
        for (var x = side & ~3u; x < side; x++) { add_strip<TILED, 1>(window, x, y, rows); }
    }
}

fn mean_shift() {
    let group_corner = vec2(GROUP_X * GROUP_WIDTH, GROUP_Y * GROUP_HEIGHT);
    let tile_corner = vec2i(group_corner) - vec2(TILE_WIDTH - GROUP_WIDTH, TILE_HEIGHT - GROUP_HEIGHT) / 2;
    for (var i = THREAD_INDEX; i < TILE_HEIGHT * TILE_WIDTH; i += GROUP_WIDTH * GROUP_HEIGHT) {
        tile[i] = load_color(tile_corner + vec2i(vec2(i % TILE_WIDTH, i / TILE_WIDTH)));
    }
    group_barrier();
    let own = group_corner + vec2(THREAD_INDEX / 64 * 8 + THREAD_INDEX % 8, THREAD_INDEX / 8 % 8);
    if own.x >= p.width || own.y >= p.height { return; }

    let own_pixel = load_u32<src>(ROW(src, own.y) + 4 * own.x);
    let state = 3 * (own.y * p.width + own.x); let radius = i32(p.radius);
    var place = vec2i(own); var color = own_pixel & COLOR_BITS;
    if p.resumes != 0 {
        place = vec2i(vec2(word_at<states>(state), word_at<states>(state + 1)));
        color = word_at<states>(state + 2);
    }
    for (var taken = 0u; taken < p.iterations && color < SETTLED; taken++) {
        let corner = place - radius; let offset = corner - tile_corner;
        let limit = i32(p.max_distance) - i32(bytes_dot(color, color, 0));
        let window = Window(corner, u32(offset.y * TILE_WIDTH + offset.x), color, limit);
        sums = Sums();
        if all(offset >= vec2(0)) && all(offset + 2 * radius < vec2(TILE_WIDTH, TILE_HEIGHT)) {
            sum_window<1>(window);
        } else {
            sum_window<0>(window);
        }
        if sums.count == 0 {
            color |= SETTLED;
            break;
        }
        let below = corner + vec2i(sums.place / sums.count);
        let next = below + vec2i((below < vec2(0)) & (sums.place % sums.count != vec2(0)));
        let mean = pack_pixel(sums.channels / sums.count); let difference = bytes_difference(mean, color);
        let moved = u32(abs(next.x - place.x) + abs(next.y - place.y));
        let settled = moved == 0 || bytes_dot(difference, difference, moved) <= p.settled_change;
        place = next;
        color = select(mean, mean | SETTLED, settled);
    }
    if p.pauses != 0 {
        set_word_at<states>(state, u32(place.x));
        set_word_at<states>(state + 1, u32(place.y));
        set_word_at<states>(state + 2, color);
        return;
    }
    let result = (color & COLOR_BITS) | (own_pixel & ~COLOR_BITS);
    store_span<dst, 1>(array(result), ROW(dst, own.y) + own.x * p.channels, p.channels);
}
