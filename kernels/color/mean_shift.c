// A group keeps the pixels around its own in a tile. A window that leaves the tile reads the image.
#include "prelude/span.h"

// Rows 8 banks apart keep the 8 by 4 pixels of a warp from colliding.
#define TILE_WIDTH 72
#define TILE_HEIGHT 56
// Some larger window of a warp would leave the tile, and the warp would then go both ways.
#define MAX_TILED_RADIUS 16
// A window is summed in strips of up to 8 by 32 pixels, whose sums fit 16 bits.
#define STRIP_ROWS 32
#define COLOR_BITS 0xffffffu
#define SETTLED (1u << 24)

typedef struct {
    Source image;
    const LOCAL u32* in_tile;
    i32 left, top;
    u32 color;
} Window;

// The positions count from the window's corner.
typedef struct {
    u32 count, x, y, channels[3];
} Sums;

DEVICE u32 load_color(const Params p, Source image, i32 x, i32 y) {
    return ROW_OF(const u32, image, clamp(y, 0, (i32)p.height - 1))[clamp(x, 0, (i32)p.width - 1)] & COLOR_BITS;
}

DEVICE void add_strip(Sums* sums, const Params p, Window window, const bool tiled, u32 x, const int columns, u32 y, u32 rows) {
    // `places` has the count in its low half and the sum of columns in its high half.
    u32 colors = 0, greens = 0, places = 0, running_counts = 0;
    const LOCAL u32* in_tile = window.in_tile + y * TILE_WIDTH + x;
    for (u32 row = y; row < y + rows; row++, in_tile += TILE_WIDTH) {
        UNROLL for (int i = 0; i < columns; i++) {
            u32 color = tiled ? in_tile[i] : load_color(p, window.image, window.left + x + i, window.top + row);
            u32 difference = bytes_difference(color, window.color);
            // All ones for a colour that counts. A condition would become a branch.
            u32 is_near = (i32)bytes_dot(difference, difference, ~p.max_distance) >> 31;
            colors += color & is_near;
            greens = bytes_dot(color & is_near, 0x100, greens);
            places -= is_near * (1 + (i << 16));
        }
        running_counts += places;
    }
    u32 count = half_of(places, 0), reds_and_blues = colors - (greens << 8);
    sums->count += count;
    sums->x += x * count + half_of(places, 1);
    sums->y += (y + rows) * count - half_of(running_counts, 0);
    sums->channels[0] += half_of(reds_and_blues, 0);
    sums->channels[1] += greens;
    sums->channels[2] += half_of(reds_and_blues, 1);
}

DEVICE Sums sum_window(const Params p, Window window, const bool tiled) {
    Sums sums = {0, 0, 0, {0, 0, 0}};
    u32 side = 2 * p.radius + 1;
    NO_UNROLL for (u32 y = 0; y < side; y += STRIP_ROWS) {
        u32 rows = min(side - y, (u32)STRIP_ROWS);
        NO_UNROLL for (u32 x = 0; x + 8 <= side; x += 8) add_strip(&sums, p, window, tiled, x, 8, y, rows);
        if (side & 4) add_strip(&sums, p, window, tiled, side & ~7u, 4, y, rows);
        NO_UNROLL for (u32 x = side & ~3u; x < side; x++) add_strip(&sums, p, window, tiled, x, 1, y, rows);
    }
    return sums;
}

// The mean coordinate, rounded toward zero.
DEVICE i32 mean_position(i32 start, u32 sum, u32 count) {
    i32 below = start + (i32)(sum / count);
    return below + (below < 0 && sum % count != 0);
}

KERNEL(mean_shift) {
    SHARED u32 tile[TILE_HEIGHT * TILE_WIDTH];
    i32 tile_left = GROUP_X * GROUP_WIDTH - (TILE_WIDTH - GROUP_WIDTH) / 2;
    i32 tile_top = GROUP_Y * GROUP_HEIGHT - (TILE_HEIGHT - GROUP_HEIGHT) / 2;
    u32 thread = THREAD_Y * GROUP_WIDTH + THREAD_X;
    for (u32 i = thread; i < TILE_HEIGHT * TILE_WIDTH; i += GROUP_WIDTH * GROUP_HEIGHT) {
        tile[i] = load_color(p, SOURCE(src), tile_left + i % TILE_WIDTH, tile_top + i / TILE_WIDTH);
    }
    group_barrier();
    u32 own_x = GROUP_X * GROUP_WIDTH + thread / 64 * 8 + thread % 8, own_y = GROUP_Y * GROUP_HEIGHT + thread / 8 % 8;
    if (own_x >= p.width || own_y >= p.height) return;

    u32 own = ROW_OF(const u32, SOURCE(src), own_y)[own_x], color = own & COLOR_BITS, side = 2 * p.radius + 1;
    i32 x = own_x, y = own_y;
    GLOBAL u32* state = ARRAY(u32, states) + 3 * ((u64)own_y * p.width + own_x);
    if (p.resumes) x = state[0], y = state[1], color = state[2];
    NO_UNROLL for (u32 step = 0; step < p.iterations && color < SETTLED; step++) {
        i32 left = x - p.radius, top = y - p.radius, across = left - tile_left, down = top - tile_top;
        bool tiled = p.radius <= MAX_TILED_RADIUS && across >= 0 && down >= 0 && across + side <= TILE_WIDTH && down + side <= TILE_HEIGHT;
        Window window = {SOURCE(src), tile + (tiled ? down * TILE_WIDTH + across : 0), left, top, color};
        Sums sums = tiled ? sum_window(p, window, true) : sum_window(p, window, false);
        if (sums.count == 0) {
            color |= SETTLED;
            break;
        }
        i32 next_x = mean_position(left, sums.x, sums.count), next_y = mean_position(top, sums.y, sums.count);
        u32 mean = 0, moved = abs(next_x - x) + abs(next_y - y);
        UNROLL for (int c = 0; c < 3; c++) mean |= sums.channels[c] / sums.count << (8 * c);
        u32 difference = bytes_difference(mean, color);
        bool settled = moved == 0 || bytes_dot(difference, difference, moved) <= p.settled_change;
        x = next_x, y = next_y, color = settled ? mean | SETTLED : mean;
    }
    if (p.pauses) {
        state[0] = x, state[1] = y, state[2] = color;
        return;
    }
    u32 result = (color & COLOR_BITS) | (own & ~COLOR_BITS);
    store_span(&result, 1, ROW(TARGET(dst), own_y) + own_x * p.channels, p.channels);
}
